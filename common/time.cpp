#include "common/time.hpp"

#include <fmt/core.h>

#include <cmath>

namespace common {

std::string format_duration(Seconds duration) {
  if (duration < 0.9995) return fmt::format("{:.0f} ms", duration * 1000);
  if (duration < 59.95) return fmt::format("{:g} s", std::round(duration * 10) / 10);
  const auto whole = std::llround(duration);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace common
