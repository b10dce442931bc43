#include "screens/levels.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <opencv2/core.hpp>

namespace screens {

int quantile(const cv::Mat1b& levels, double share, const cv::Mat1b& mask) {
  std::array<int, 256> counts{};
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) counts[levels(y, x)] += mask.data == nullptr || mask(y, x) != 0 ? 1 : 0;
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return std::ranges::lower_bound(counts, cvCeil(share * counts.back())) - counts.begin();
}

cv::Mat1b greatest_channel(const cv::Mat& picture) {
  std::array<cv::Mat, 3> channels;
  cv::split(picture, channels.data());
  return cv::Mat(cv::max(cv::max(channels[0], channels[1]), channels[2]));
}

cv::Vec3b median_colour(const cv::Mat& picture, const cv::Mat1b& mask) {
  std::array<cv::Mat, 3> channels;
  cv::split(picture, channels.data());
  return cv::Vec3b(quantile(channels[0], 0.5, mask), quantile(channels[1], 0.5, mask),
                   quantile(channels[2], 0.5, mask));
}

}  // namespace screens
