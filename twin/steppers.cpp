#include "twin/steppers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace twin {
namespace {

// GRBL prepares steps this far ahead. So a hold bites late, and a planner slot frees before its move has ended.
constexpr Seconds step_buffer = 0.045;
constexpr Seconds stepper_wake_up = 0.003;
constexpr double negligible = 1e-9;
constexpr double switch_play_mm = 0.02;  // More than half a step.

/// The largest value along `direction` that keeps each axis within its own limit.
double limit_along(Vec3 direction, Vec3 limits) {
  double limit = common::never;
  for (const auto axis : axes) {
    if (direction.*axis != 0) limit = std::min(limit, limits.*axis / std::abs(direction.*axis));
  }
  return limit;
}

}  // namespace

Steppers::Steppers(const Mechanics& mechanics, Observer observer)
    : mechanics_(mechanics), observer_(std::move(observer)), origin_(mechanics.start) {}

Vec3 Steppers::on_steps(Vec3 position) const {
  for (const auto axis : axes) {
    position.*axis = std::round(position.*axis * tuning_.steps_per_mm.*axis) / tuning_.steps_per_mm.*axis;
  }
  return position;
}

double Steppers::corner_speed(Vec3 before, Vec3 after) const {
  const double cosine = -dot(before, after);
  if (cosine > 0.999999) return 0;
  if (cosine < -0.999999) return common::never;
  const Vec3 turn = after - before;
  const double acceleration = limit_along(turn * (1 / turn.length()), tuning_.limits.acceleration_mm_per_s2);
  const double half_sine = std::sqrt((1 - cosine) / 2);
  return std::sqrt(acceleration * tuning_.limits.junction_deviation_mm * half_sine / (1 - half_sine));
}

void Steppers::queue(Vec3 target, double feed_mm_per_min) {
  const Vec3 way = on_steps(target) - queue_end_;
  if (way.length() < 1e-6) return;
  Block block{.from = queue_end_, .direction = way * (1 / way.length()), .length_mm = way.length()};
  const double rate = std::min(feed_mm_per_min, limit_along(block.direction, tuning_.limits.rate_mm_per_min));
  block.top_speed = std::max(rate, 1.0) / 60;
  block.acceleration = limit_along(block.direction, tuning_.limits.acceleration_mm_per_s2);
  if (!blocks_.empty()) {
    const Block& last = blocks_.back();
    block.entry_limit = std::min({block.top_speed, last.top_speed, corner_speed(last.direction, block.direction)});
  }
  blocks_.push_back(block);
  queue_end_ = on_steps(target);
  replan();
}

void Steppers::start() {
  if (last_stroke_open_ || holding_) return;
  open_stroke(moving() ? strokes_.back().end() : now_ + stepper_wake_up, 0);
  prepare();
}

void Steppers::hold() {
  holding_ = true;
  replan();
}

void Steppers::halt() {
  blocks_.clear();
  strokes_.clear();
  prepared_mm_ = stepped_mm_ = 0;
  last_stroke_open_ = holding_ = false;
  queue_end_ = position_ = machine_position();
}

void Steppers::rename_position(Vec3 position) {
  halt();
  origin_ = tool() - position;
  queue_end_ = position_ = position;
}

/// The fastest that the first block may end, if the queue is to end at rest.
double Steppers::exit_speed() const {
  double speed = 0;
  for (size_t index = blocks_.size() - 1; index > 0; --index) {
    const Block& block = blocks_[index];
    speed = std::min(block.entry_limit, std::sqrt(speed * speed + 2 * block.acceleration * block.length_mm));
  }
  return speed;
}

/// Plans the next side of the first block's trapezoid.
void Steppers::open_stroke(Seconds start, double speed) {
  last_stroke_open_ = !blocks_.empty() && !(holding_ && speed < 1e-3);
  if (!last_stroke_open_) return;
  const Block& block = blocks_.front();
  const auto distance_between = [&](double slow, double fast) {
    return (fast * fast - slow * slow) / (2 * block.acceleration);
  };
  const double left_mm = block.length_mm - prepared_mm_;
  const double braking_mm = distance_between(holding_ ? 0 : exit_speed(), speed);
  Stroke stroke{block.from + block.direction * prepared_mm_, block.direction, left_mm, start, speed};
  if (holding_ || braking_mm >= left_mm - negligible) {
    stroke.acceleration_mm_per_s2 = -block.acceleration;
    if (holding_) stroke.length_mm = std::min(left_mm, braking_mm);
  } else if (const double rising_mm = distance_between(speed, block.top_speed); rising_mm > negligible) {
    stroke.acceleration_mm_per_s2 = block.acceleration;
    stroke.length_mm = std::min({left_mm, rising_mm, (left_mm - braking_mm) / 2});
  } else {
    stroke.length_mm = left_mm - std::max(0.0, braking_mm);
  }
  strokes_.push_back(stroke);
}

void Steppers::close_stroke() {
  const Stroke stroke = strokes_.back();
  prepared_mm_ += stroke.length_mm;
  if (prepared_mm_ >= blocks_.front().length_mm - negligible) {
    blocks_.pop_front();
    prepared_mm_ = 0;
  }
  open_stroke(stroke.end(), stroke.speed_after(stroke.length_mm));
}

void Steppers::replan() {
  if (!last_stroke_open_) return;
  strokes_.back().length_mm = strokes_.back().distance_at(now_ + step_buffer);
  close_stroke();
  prepare();
}

void Steppers::prepare() {
  while (last_stroke_open_ && strokes_.back().end() - step_buffer <= now_) close_stroke();
}

Seconds Steppers::next_event() const {
  if (!moving()) return common::never;
  return strokes_.back().end() - (last_stroke_open_ ? step_buffer : 0);
}

Seconds Steppers::next_switch_closing() const {
  Seconds first = common::never;
  if (!mechanics_.switches) return first;
  for (const Stroke& stroke : strokes_) {
    const Vec3 gap = *mechanics_.switches - (stroke.from + origin_);
    for (const auto axis : axes) {
      if (stroke.direction.*axis <= 0 || gap.*axis <= negligible) continue;
      const double mm = gap.*axis / stroke.direction.*axis;
      if (mm <= stroke.length_mm + negligible) first = std::min(first, stroke.time_after(mm));
    }
  }
  return std::max(first, now_);
}

bool Steppers::switch_closed(double Vec3::*axis) const {
  return mechanics_.switches && tool().*axis >= (*mechanics_.switches).*axis - switch_play_mm;
}

void Steppers::step_along(const Stroke& stroke) {
  const double reached_mm = stroke.distance_at(now_);
  if (reached_mm <= stepped_mm_) return;
  Stroke part = stroke.part(stepped_mm_, reached_mm);
  part.from = part.from + origin_;
  observer_(part);
  stepped_mm_ = reached_mm;
  position_ = stroke.point_after(reached_mm);
  if (mechanics_.frame) origin_ = origin_ + (mechanics_.frame->nearest_to(tool()) - tool());
}

void Steppers::advance_to(Seconds now) {
  now_ = now;
  prepare();
  while (moving()) {
    step_along(strokes_.front());
    if (strokes_.front().end() > now_) return;
    strokes_.pop_front();
    stepped_mm_ = 0;
  }
}

}  // namespace twin
