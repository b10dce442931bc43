#pragma once

#include <vector>

#include "common/motion.hpp"

namespace planning {

using common::Seconds;

/// When each move of a streamed path ends, with its dwell, by GRBL's rules for acceleration and corners.
std::vector<Seconds> move_end_times(common::Vec3 from, const common::Path& path, const common::MachineLimits& limits);

Seconds path_time(common::Vec3 from, const common::Path& path, const common::MachineLimits& limits);

/// The time between two points at rest with nothing in the way.
Seconds direct_time(common::Vec3 from, common::Vec3 to, const common::MachineLimits& limits);

}  // namespace planning
