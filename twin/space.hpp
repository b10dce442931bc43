#pragma once

#include <algorithm>
#include <array>

#include "common/geometry.hpp"

namespace twin {

using common::Area;
using common::Range;
using common::Vec2;
using common::Vec3;

/// For looping over X, Y and Z: `point.*axis`.
inline constexpr std::array<double Vec3::*, 3> axes{&Vec3::x, &Vec3::y, &Vec3::z};

inline double dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct Box {
  Vec3 low;
  Vec3 high;

  Vec3 nearest_to(Vec3 point) const {
    for (const auto axis : axes) point.*axis = std::clamp(point.*axis, low.*axis, high.*axis);
    return point;
  }
};

}  // namespace twin
