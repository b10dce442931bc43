#pragma once

#include <limits>
#include <string>

namespace common {

/// A duration, or a moment in rig time: seconds since the run began, on the real or the virtual clock.
using Seconds = double;

inline constexpr Seconds never = std::numeric_limits<Seconds>::infinity();

/// For people: "80 ms", "4.2 s", "12 min 21 s", "3 h 05 min".
std::string format_duration(Seconds duration);

}  // namespace common
