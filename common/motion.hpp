#pragma once

#include <optional>
#include <vector>

#include "common/geometry.hpp"
#include "common/time.hpp"

namespace common {

/// One straight move of the tool, in rig coordinates.
struct Move {
  Vec3 to;
  std::optional<double> feed_mm_per_min;  // Without it, as fast as the machine goes.
  Seconds dwell = 0;                      // At rest after arriving.
};

using Path = std::vector<Move>;

/// What the controller's settings allow. The defaults are the reference rig's.
struct MachineLimits {
  Vec3 rate_mm_per_min{10000, 10000, 800};
  Vec3 acceleration_mm_per_s2{1500, 1500, 300};
  double junction_deviation_mm = 0.02;
};

}  // namespace common
