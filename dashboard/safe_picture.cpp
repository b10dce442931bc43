#include "dashboard/safe_picture.hpp"

#include <opencv2/imgproc.hpp>

#include "common/regex.hpp"
#include "dashboard/screen_privacy.hpp"
#include "execution/screen_judge.hpp"
#include "vision/evidence.hpp"
#include "vision/rectify.hpp"

namespace dashboard {
namespace {

cv::Mat blurred_past_reading(const cv::Mat& image) {
  constexpr int cells_across = 14;  // Fewer than a card number has digits.
  cv::Mat blurred;
  const cv::Size cells(cells_across, std::max(1, cells_across * image.rows / image.cols));
  cv::resize(vision::resized(image, cells), blurred, image.size(), 0, 0, cv::INTER_CUBIC);
  return blurred;
}

// Over a PIN pad only the prompt stays sharp.
cv::Mat sharp_part(const RawPicture& raw, const vision::Reading& reading) {
  const bool all = raw.blur == RawPicture::Blur::nothing;
  cv::Mat sharp = cv::Mat::zeros(raw.image.size(), CV_8U);
  if (!all && !reading.problem.empty()) return sharp;
  if (raw.blur == RawPicture::Blur::pin_pad_too && mentions_pin(execution::screen_text(reading))) {
    for (const auto& line : reading.lines) {
      const auto& [x, y, width, height] = line.box;
      if (mentions_pin(line.text) && line.text.find_first_of("0123456789") == std::string::npos)
        cv::rectangle(sharp, cv::Rect(x, y, width, height), 255, cv::FILLED);
    }
  } else if (all || !raw.display.corners) {
    sharp = 255;
  } else {
    const auto display = vision::locate_display(raw.image, *raw.display.corners);
    cv::fillConvexPoly(sharp, std::vector<cv::Point>(display.begin(), display.end()), 255);
  }
  return sharp;
}

}  // namespace

std::string PictureCensor::safe_jpeg(const RawPicture& raw) {
  constexpr double longest_side_px = 960;
  constexpr int quality = 85;
  static const common::Regex long_number("[0-9]{4}");
  const std::lock_guard lock(mutex_);
  if (!reader_) reader_.emplace();
  const auto reading = reader_->read_display(raw.image, raw.display);
  cv::Mat shown = blurred_past_reading(raw.image);
  raw.image.copyTo(shown, sharp_part(raw, reading));
  auto hidden = execution::secret_lines(reading, raw.secrets);
  // A person may make out a number that the reader could not.
  for (const auto& line : reading.lines) {
    if (line.confidence < vision::least_certainty && long_number.search(line.text)) hidden.push_back(line.box);
  }
  return vision::evidence_jpeg(shown, hidden, longest_side_px, quality);
}

}  // namespace dashboard
