#include "dashboard/safe_picture.hpp"

#include <opencv2/imgproc.hpp>

#include "execution/screen_judge.hpp"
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

}  // namespace

reports::Picture PictureCensor::make_safe(const RawPicture& raw) {
  const std::lock_guard lock(mutex_);
  if (!reader_) reader_.emplace();
  const auto reading = reader_->read_display(raw.image, raw.display);
  const bool read = reading.problem.empty();
  cv::Mat shown = read && !raw.display.corners ? raw.image : blurred_past_reading(raw.image);
  if (read && raw.display.corners) {
    const auto display = vision::locate_display(raw.image, *raw.display.corners);
    cv::Mat inside = cv::Mat::zeros(raw.image.size(), CV_8U);
    cv::fillConvexPoly(inside, std::vector<cv::Point>(display.begin(), display.end()), 255);
    raw.image.copyTo(shown, inside);
  }
  return execution::evidence(shown, raw.exposed, reading, raw.secrets);
}

}  // namespace dashboard
