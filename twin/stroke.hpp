#pragma once

#include <algorithm>
#include <cmath>

#include "common/time.hpp"
#include "twin/space.hpp"

namespace twin {

using common::Seconds;

/// Straight motion at constant acceleration.
struct Stroke {
  Vec3 from;
  Vec3 direction;  // Of length 1.
  double length_mm = 0;
  Seconds start = 0;
  double speed_mm_per_s = 0;  // At the start.
  double acceleration_mm_per_s2 = 0;

  Vec3 point_after(double mm) const { return from + direction * mm; }

  double speed_after(double mm) const {
    return std::sqrt(std::max(0.0, speed_mm_per_s * speed_mm_per_s + 2 * acceleration_mm_per_s2 * mm));
  }

  Seconds time_after(double mm) const { return mm <= 0 ? start : start + 2 * mm / (speed_mm_per_s + speed_after(mm)); }

  Seconds end() const { return time_after(length_mm); }

  double distance_at(Seconds time) const {
    if (time >= end()) return length_mm;
    const Seconds elapsed = std::max(0.0, time - start);
    return std::min(length_mm, elapsed * (speed_mm_per_s + acceleration_mm_per_s2 * elapsed / 2));
  }

  Stroke part(double from_mm, double to_mm) const {
    return {point_after(from_mm),  direction, to_mm - from_mm, time_after(from_mm), speed_after(from_mm),
            acceleration_mm_per_s2};
  }
};

}  // namespace twin
