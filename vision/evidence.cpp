#include "vision/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "common/text.hpp"
#include "media/codecs.hpp"

namespace vision {
namespace {

/// OpenCV's lettering has ASCII only.
std::string spelled_in_ascii(const std::string& text) {
  std::string spelled;
  for (const char32_t point : common::decode_utf8(text)) {
    spelled += point < 0x7F ? std::string(1, point) : fmt::format("<U+{:04X}>", static_cast<unsigned>(point));
  }
  return spelled;
}

}  // namespace

std::string evidence_jpeg(const cv::Mat& frame, const std::vector<Box>& hidden, double longest_side_px, int quality) {
  if (frame.empty()) return {};
  cv::Mat picture = frame.clone();
  for (const auto& box : hidden) {
    const int margin = 4 + box.height / 2;
    cv::rectangle(picture, cv::Rect(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin),
                  cv::Scalar::all(0), cv::FILLED);
  }
  const double scale = longest_side_px / std::max(picture.cols, picture.rows);
  if (scale < 1) {
    const cv::Size size(std::max(1, cvRound(picture.cols * scale)), std::max(1, cvRound(picture.rows * scale)));
    cv::resize(picture, picture, size, 0, 0, cv::INTER_AREA);
  }
  return media::encode_image(".jpg", picture, {cv::IMWRITE_JPEG_QUALITY, quality});
}

cv::Mat annotated(const cv::Mat& picture, const Reading& reading) {
  constexpr int row_px = 22;
  constexpr int least_width_px = 480;
  const cv::Scalar green(60, 220, 60);
  const cv::Scalar orange(0, 150, 255);
  const int rows = reading.lines.size() + (reading.problem.empty() ? 0 : 1);
  cv::Mat drawn;
  cv::copyMakeBorder(picture, drawn, 0, rows * row_px + row_px / 2, 0, std::max(0, least_width_px - picture.cols),
                     cv::BORDER_CONSTANT);
  const auto write = [&](const std::string& text, cv::Point at, const cv::Scalar& colour) {
    cv::putText(drawn, spelled_in_ascii(text), at, cv::FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv::LINE_AA);
  };
  int number = 0;
  for (const auto& line : reading.lines) {
    const auto& colour = line.confidence >= least_certainty ? green : orange;
    const auto& box = line.box;
    cv::rectangle(drawn, cv::Rect(box.x, box.y, box.width, box.height), colour);
    write(std::to_string(++number), {std::max(0, box.x - row_px), box.y + box.height}, colour);
    write(fmt::format("{} ({:.2f}) {}", number, line.confidence, line.text), {6, picture.rows + number * row_px},
          colour);
  }
  if (!reading.problem.empty()) write(reading.problem, {6, picture.rows + rows * row_px}, orange);
  return drawn;
}

}  // namespace vision
