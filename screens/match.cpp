#include "screens/match.hpp"

#include <opencv2/imgproc.hpp>

namespace screens {

Matches find_image(const cv::Mat& wanted, const cv::Mat& picture, const MatchOptions&) {
  if (wanted.cols > picture.cols || wanted.rows > picture.rows) return {};
  cv::Mat colours = wanted;
  if (wanted.channels() == 4) cv::cvtColor(wanted, colours, cv::COLOR_BGRA2BGR);
  cv::Mat scores;
  cv::matchTemplate(picture, colours, scores, cv::TM_CCOEFF_NORMED);
  Match best{.box = {{}, wanted.size()}};
  cv::Point at;
  cv::minMaxLoc(scores, nullptr, &best.score, nullptr, &at);
  best.box += at;
  if (best.score > 0.9) return {{best}};
  best.problem = "its shape differs";
  return {{}, best};
}

}  // namespace screens
