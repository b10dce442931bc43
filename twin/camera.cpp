#include "twin/camera.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "twin/screen_samples.hpp"

namespace twin {
namespace {

constexpr Seconds frame_time = 0.05;
constexpr Seconds settling_time = 0.1;
constexpr Seconds freeze_time = 6;
constexpr double shake_px = 30;  // Just after a stop.
constexpr size_t projections_kept = 12;

/// `area` is measured from the middle of the view.
bool is_in_view(const Area& area) {
  const Vec2 half = Vec2{frame_width_px, frame_height_px} * (0.6 / frame_px_per_mm);  // With room for tilt.
  return area.x.low < half.x && area.x.high > -half.x && area.y.low < half.y && area.y.high > -half.y;
}

bool shows_display(const BenchTerminal& terminal, const View& view) {
  const Vec2 half = display_size_mm(terminal.display) * 0.5;
  return is_in_view(Area{{-half.x, half.x}, {-half.y, half.y}}.moved(terminal.display_centre - view.centre));
}

cv::Scalar key_colour(const Key& key) {
  if (key.name == "red") return {50, 50, 200};
  if (key.name == "yellow") return {50, 200, 220};
  return key.name == "green" ? cv::Scalar(70, 170, 60) : cv::Scalar(185, 185, 185);
}

}  // namespace

Camera::Camera(const Bench& bench, Random random, std::function<View()> look)
    : bench_(bench), optics_(random, usual_degradation), look_(std::move(look)) {}

void Camera::capture(std::function<void(protocols::Capture)> done) {
  exposures_.push_back({now_ + frame_time, look_(), std::move(done)});
}

void Camera::freeze() {
  frozen_until_ = now_ + freeze_time;
}

Seconds Camera::next_event() const {
  const auto open = std::ranges::find_if(exposures_, [](const Exposure& exposure) { return exposure.image.empty(); });
  return open == exposures_.end() ? common::never : open->end;
}

void Camera::advance_to(Seconds now) {
  now_ = now;
  for (Exposure& exposure : exposures_) {
    if (exposure.end > now || !exposure.image.empty()) continue;
    if (now >= frozen_until_ || last_frame_.empty()) last_frame_ = develop(exposure.at_start, look_());
    exposure.image = last_frame_;
  }
}

void Camera::deliver() {
  while (!exposures_.empty() && !exposures_.front().image.empty()) {
    const Exposure exposure = std::move(exposures_.front());
    exposures_.pop_front();
    exposure.done({.image = exposure.image});
  }
}

cv::Mat Camera::develop(View at_start, const View& at_end) {
  at_start.blocked = at_start.blocked || at_end.blocked;
  const Seconds still_for = std::clamp(at_end.still_for - frame_time, 0.0, settling_time);
  const double shake = shake_px * (1 - still_for / settling_time);
  const Vec2 swept = (at_end.centre - at_start.centre) * frame_px_per_mm;
  const cv::Size smear(cvRound(std::clamp(std::abs(swept.x) + shake, 1.0, 99.0)),
                       cvRound(std::clamp(std::abs(swept.y) + shake, 1.0, 99.0)));
  const cv::Mat sharp = projection_of(std::move(at_start));
  if (smear.area() == 1) return optics_.expose(sharp);
  cv::Mat smeared;
  cv::blur(sharp, smeared, smear);
  return optics_.expose(smeared);
}

cv::Mat Camera::projection_of(View view) {
  // Leave out all that cannot show, so that equal pictures have equal views.
  view.centre = {std::round(view.centre.x * 100) / 100, std::round(view.centre.y * 100) / 100};
  view.pages.resize(view.screens.size());
  for (size_t index = 0; index < view.screens.size(); ++index) {
    if (view.blocked || !shows_display(bench_.terminals[index], view)) view.screens[index].clear();
    if (view.screens[index].empty() || !shows_pages(bench_.terminals[index].display)) view.pages[index] = {};
  }
  const auto known = std::ranges::find_if(recent_, [&](const Projection& other) {
    return other.view.centre == view.centre && other.view.blocked == view.blocked &&
           other.view.screens == view.screens && other.view.pages == view.pages;
  });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
  } else {
    recent_.push_front({view, optics_.project(patches_in(view))});
    if (recent_.size() > projections_kept) recent_.pop_back();
  }
  return recent_.front().image;
}

std::vector<Patch> Camera::patches_in(const View& view) const {
  if (view.blocked) return {{{{-60, 60}, {-45, 45}}, {48, 46, 44}}, {{{-60, 60}, {-8, 12}}, {150, 148, 145}}};
  std::vector<Patch> patches;
  const auto add = [&](const Area& on_rig, const cv::Scalar& colour) {
    const Area area = on_rig.moved(view.centre * -1);
    if (is_in_view(area)) patches.push_back({area, colour});
  };
  for (size_t index = 0; index < bench_.terminals.size(); ++index) {
    const BenchTerminal& terminal = bench_.terminals[index];
    for (const Solid& solid : terminal.solids) add(solid.area, cv::Scalar(50, 46, 42) + cv::Scalar::all(solid.top));
    for (const Key& key : terminal.keys) add(key.area(), key_colour(key));
    if (!shows_display(terminal, view)) continue;
    for (Patch& patch : display_patches(terminal.display, view.screens[index], terminal.display_centre - view.centre,
                                        view.pages[index])) {
      patches.push_back(std::move(patch));
    }
  }
  return patches;
}

}  // namespace twin
