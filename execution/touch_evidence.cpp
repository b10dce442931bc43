#include "execution/touch_evidence.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "screens/picture.hpp"
#include "vision/evidence.hpp"

namespace execution {
namespace {

cv::Rect rect_of(const vision::Box& box) {
  return {box.x, box.y, box.width, box.height};
}

}  // namespace

cv::Mat with_places_marked(const cv::Mat& frame, const std::vector<vision::Located>& located, bool wanted) {
  if (located.empty()) return frame;
  cv::Mat marked = frame.clone();
  const int thickness = std::max(2, frame.cols / 320);
  for (const auto& answer : located) {
    if (!wanted && answer.outcome == vision::Located::Outcome::absent) continue;
    for (const auto& place : answer.places) {
      const bool good = wanted && answer.outcome == vision::Located::Outcome::found && !place.disabled;
      cv::rectangle(marked, rect_of(place.box), good ? cv::Scalar(60, 230, 60) : cv::Scalar(40, 40, 255), thickness);
    }
  }
  return marked;
}

common::Area area_around(const std::vector<vision::Located>& located, cv::Size frame) {
  cv::Rect2d all;
  for (const auto& answer : located) {
    for (const auto& place : answer.places) all |= cv::Rect2d(rect_of(place.box));
  }
  return {{all.x / frame.width, all.br().x / frame.width}, {all.y / frame.height, all.br().y / frame.height}};
}

std::string without_digits(std::string text) {
  std::ranges::replace_if(
      text, [](char character) { return character >= '0' && character <= '9'; }, '#');
  return text;
}

void hide_pad(reports::Picture& picture, const common::Area& pad) {
  picture.text = without_digits(picture.text);
  if (picture.jpeg.empty()) return;
  constexpr double margin = 0.01;
  cv::Mat image = screens::decode_picture(picture.jpeg);
  const auto area = pad.grown(margin);
  const auto pixel = [&](double x, double y) { return cv::Point(cvRound(x * image.cols), cvRound(y * image.rows)); };
  cv::rectangle(image, pixel(area.x.low, area.y.low), pixel(area.x.high, area.y.high), cv::Scalar::all(0), cv::FILLED);
  picture.jpeg = vision::evidence_jpeg(image, {});
}

}  // namespace execution
