#include "vision/glare.hpp"

#include <opencv2/imgproc.hpp>

namespace vision {
namespace {

/// Grey levels, darkest first, of a square of a capital's height.
cv::Mat1b levels_around(const cv::Mat& picture, cv::Point2f centre, float cap_px) {
  const auto square = quad_of({centre - cv::Point2f(cap_px, cap_px) / 2, cv::Size2f(cap_px, cap_px)});
  cv::Mat1b levels;
  cv::cvtColor(cut_out(picture, square, {12, 12}).reshape(3, 1), levels, cv::COLOR_BGR2GRAY);
  cv::sort(levels, levels, cv::SORT_EVERY_ROW);
  return levels;
}

/// `outwards` is one capital's height long.
bool ends_in_glare(const cv::Mat& picture, cv::Point2f end, cv::Point2f outwards) {
  constexpr int white = 245;
  const float cap_px = cv::norm(outwards);
  const auto beyond = levels_around(picture, end + outwards * 1.3F, cap_px);
  if (beyond(beyond.cols / 4) < white) return false;
  // Where dark print still shows on a bright ground, more of it would show too.
  const auto last = levels_around(picture, end - outwards * 0.4F, cap_px);
  return last(last.cols * 6 / 10) < 190 || last(last.cols / 50) > 205;
}

}  // namespace

void doubt_ends_in_glare(const cv::Mat& picture, const Band& band, TextLine& line) {
  const cv::Point2f along = cv::Point2f(1, band.slope()) * band.cap_px();
  if (ends_in_glare(picture, band.left, -along)) line.confidence = line.certainty.front() = 0;
  if (ends_in_glare(picture, band.right, along)) line.confidence = line.certainty.back() = 0;
}

}  // namespace vision
