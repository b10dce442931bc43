#include "twin/optics.hpp"

#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace twin {
namespace {

constexpr size_t noise_offsets = 1'000'003;  // A prime, so that a fixed stride meets every offset once.
constexpr size_t noise_stride = 618'034;
constexpr double stored_noise_sigma = 32;

/// Drawing noise costs more than all the rest of a frame, so each frame takes another window of this.
const cv::Mat& stored_noise() {
  static const cv::Mat noise = [] {
    cv::Mat bytes(1, frame_width_px * frame_height_px * 3 + noise_offsets, CV_8U);
    cv::RNG(1).fill(bytes, cv::RNG::NORMAL, 128, stored_noise_sigma);
    return bytes;
  }();
  return noise;
}

cv::Mat draw_tilt(Random& random, double degradation) {
  const double angle = random.within(0.04 * degradation);
  const cv::Point2f middle(frame_width_px / 2.0F, frame_height_px / 2.0F);
  std::vector<cv::Point2f> ideal_mm;
  std::vector<cv::Point2f> seen_px;
  for (const common::Vec2 mm : {common::Vec2{-40, 30}, {40, 30}, {40, -30}, {-40, -30}}) {
    const common::Vec2 px = common::Vec2{mm.x, -mm.y} * frame_px_per_mm;
    const common::Vec2 slip{random.within(12 * degradation), random.within(12 * degradation)};
    ideal_mm.emplace_back(mm.x, mm.y);
    seen_px.emplace_back(middle.x + px.x - px.y * angle + slip.x, middle.y + px.y + px.x * angle + slip.y);
  }
  return cv::getPerspectiveTransform(ideal_mm, seen_px);
}

/// The reflection of a lamp: a broad bright spot.
cv::Mat draw_glare(Random& random, double degradation) {
  constexpr int coarse_width = 40;
  constexpr int coarse_height = 30;
  const common::Vec2 centre{random.between(6, coarse_width - 6), random.between(6, coarse_height - 6)};
  const common::Vec2 spread{random.between(5, 11), random.between(4, 8)};
  cv::Mat_<cv::Vec3b> coarse(coarse_height, coarse_width);
  for (int y = 0; y < coarse_height; ++y) {
    for (int x = 0; x < coarse_width; ++x) {
      const double away = std::hypot((x - centre.x) / spread.x, (y - centre.y) / spread.y);
      coarse(y, x) = cv::Vec3b::all(cv::saturate_cast<uchar>(120 * degradation * std::exp(-away * away)));
    }
  }
  cv::Mat glare;
  cv::resize(coarse, glare, {frame_width_px, frame_height_px});
  return glare;
}

void paste_picture(cv::Mat& frame, const cv::Mat& picture, std::vector<cv::Point2f> corners) {
  const cv::Rect seen = cv::boundingRect(corners) & cv::Rect({}, frame.size());
  if (seen.empty()) return;
  for (cv::Point2f& corner : corners) corner -= cv::Point2f(seen.tl());
  const cv::Point2f size(picture.cols - 1, picture.rows - 1);
  const std::vector<cv::Point2f> own{{0, 0}, {size.x, 0}, size, {0, size.y}};
  cv::Mat target = frame(seen);
  cv::warpPerspective(picture, target, cv::getPerspectiveTransform(own, corners), seen.size(), cv::INTER_LINEAR,
                      cv::BORDER_TRANSPARENT);
}

}  // namespace

Optics::Optics(Random random, double degradation)
    : degradation_(degradation),
      tilt_(draw_tilt(random, degradation)),
      glare_(draw_glare(random, degradation)),
      noise_offset_(random.below(noise_offsets)) {}

std::vector<cv::Point2f> Optics::corners_px(const common::Area& area) const {
  const cv::Point2f low(area.x.low, area.y.low);
  const cv::Point2f high(area.x.high, area.y.high);
  std::vector<cv::Point2f> corners{{low.x, high.y}, high, {high.x, low.y}, low};
  cv::perspectiveTransform(corners, corners, tilt_);
  return corners;
}

cv::Mat Optics::project(const std::vector<Patch>& patches) const {
  cv::Mat frame(frame_height_px, frame_width_px, CV_8UC3, cv::Scalar(95, 125, 150));  // The table.
  for (const Patch& patch : patches) {
    const std::vector<cv::Point2f> corners = corners_px(patch.area);
    if (patch.picture.empty()) {
      cv::fillConvexPoly(frame, std::vector<cv::Point>(corners.begin(), corners.end()), patch.colour);
    } else {
      paste_picture(frame, patch.picture, corners);
    }
  }
  cv::GaussianBlur(frame, frame, degradation_ > 0.5 ? cv::Size(9, 9) : cv::Size(5, 5), 0.5 + 1.2 * degradation_);
  cv::add(frame, glare_, frame);
  return frame;
}

cv::Mat Optics::expose(const cv::Mat& projected) {
  noise_offset_ = (noise_offset_ + noise_stride) % noise_offsets;
  const cv::Mat noise(projected.size(), CV_8UC3, stored_noise().data + noise_offset_);
  const double gain = (1.5 + 9 * degradation_) / stored_noise_sigma;
  cv::Mat frame;
  cv::addWeighted(projected, 1, noise, gain, -128 * gain, frame);
  return frame;
}

}  // namespace twin
