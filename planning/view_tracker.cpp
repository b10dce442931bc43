#include "planning/view_tracker.hpp"

#include <algorithm>

namespace planning {
namespace {

constexpr Seconds passes_kept = 30;
constexpr double viewpoint_tolerance_mm = 0.5;

// How far a controller may be from the planned time, this long into a path.
Seconds timing_margin(Seconds into_path) {
  return 0.1 + 0.03 * into_path;
}

}  // namespace

void ViewTracker::moving(common::Vec3 from, const PlannedJob& job, Seconds now) {
  while (!passes_.empty() && passes_.front().time.high < now - passes_kept) passes_.pop_front();
  passes_.push_back({{resting_since_, now}, from.xy(), from.xy()});
  for (size_t i = 0; i < job.path.size(); from = job.path[i++].to) {
    const Seconds begins = i == 0 ? 0 : job.end_times[i - 1];
    const Seconds ends = job.end_times[i];
    passes_.push_back(
        {{now + begins - timing_margin(begins), now + ends + timing_margin(ends)}, from.xy(), job.path[i].to.xy()});
  }
  passes_.back().time.high = common::never;
  position_ = job.end.xy();
  resting_since_ = common::never;
}

void ViewTracker::at_rest(common::Vec3 position, Seconds now) {
  for (auto& pass : passes_) pass.time.high = std::min(pass.time.high, now);
  position_ = position.xy();
  resting_since_ = now;
  known_since_ = std::min(known_since_, now);
}

View ViewTracker::view(const language::Terminal& terminal, Seconds since, Seconds now) const {
  if (known_since_ > since) return View::lost;
  if (!terminal.camera) {
    const bool there = (position_ - terminal.at - terminal.model->look_from.value()).length() < viewpoint_tolerance_mm;
    return there && resting_since_ <= since ? View::clear : View::crossed;
  }
  const auto blocked = terminal.camera->blocked_within.moved(terminal.at);
  if (resting_since_ != common::never && blocked.contains(position_)) return View::parked;
  const bool crossed = std::any_of(passes_.begin(), passes_.end(), [&](const Pass& pass) {
    return pass.time.low <= now && pass.time.high > since && crossing(pass.from, pass.to, blocked);
  });
  return crossed ? View::crossed : View::clear;
}

}  // namespace planning
