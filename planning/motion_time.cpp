#include "planning/motion_time.hpp"

#include <algorithm>
#include <cmath>

namespace planning {
namespace {

using common::Vec3;

constexpr Seconds dwell_unit = 0.05;  // GRBL 1.1 rounds dwells up to this.

struct Leg {
  Vec3 direction;
  double length = 0;
  double top_speed = 0;
  double acceleration = 0;
};

// The most along `direction` that keeps every axis within its own limit.
double limit_along(Vec3 direction, Vec3 per_axis) {
  return 1 / std::max({std::abs(direction.x) / per_axis.x, std::abs(direction.y) / per_axis.y,
                       std::abs(direction.z) / per_axis.z});
}

Leg make_leg(Vec3 from, const common::Move& move, const common::MachineLimits& limits) {
  const double length = (move.to - from).length();
  if (length < 1e-6) return {};
  const auto direction = (move.to - from) * (1 / length);
  const double rate = std::min(limit_along(direction, limits.rate_mm_per_min), move.feed_mm_per_min.value_or(INFINITY));
  return {direction, length, rate / 60, limit_along(direction, limits.acceleration_mm_per_s2)};
}

double corner_speed(const Leg& in, const Leg& out, const common::MachineLimits& limits) {
  if (in.length == 0 || out.length == 0) return 0;
  const double both_allow = std::min(in.top_speed, out.top_speed);
  const auto turn = out.direction - in.direction;
  if (turn.length() < 1e-3) return both_allow;
  const double sine_of_half_angle = (out.direction + in.direction).length() / 2;
  const double acceleration = limit_along(turn * (1 / turn.length()), limits.acceleration_mm_per_s2);
  return std::min(both_allow, std::sqrt(acceleration * limits.junction_deviation_mm * sine_of_half_angle /
                                        (1 - sine_of_half_angle)));
}

Seconds leg_time(const Leg& leg, double entry, double exit) {
  if (leg.length == 0) return 0;
  const double ends = (entry * entry + exit * exit) / 2;
  const double peak = std::min(leg.top_speed, std::sqrt(leg.acceleration * leg.length + ends));
  const double ramps_mm = (peak * peak - ends) / leg.acceleration;
  return (2 * peak - entry - exit) / leg.acceleration + (leg.length - ramps_mm) / peak;
}

}  // namespace

std::vector<Seconds> move_end_times(Vec3 from, const common::Path& path, const common::MachineLimits& limits) {
  std::vector<Leg> legs;
  legs.reserve(path.size());
  for (const auto& move : path) {
    legs.push_back(make_leg(from, move, limits));
    from = move.to;
  }
  const auto reachable = [](double speed, const Leg& leg) {
    return std::sqrt(speed * speed + 2 * leg.acceleration * leg.length);
  };
  std::vector<double> speeds(path.size() + 1, 0);  // At the start of each leg, and at the end.
  for (size_t i = path.size(); i-- > 1;) {
    if (path[i - 1].dwell > 0) continue;
    speeds[i] = std::min(corner_speed(legs[i - 1], legs[i], limits), reachable(speeds[i + 1], legs[i]));
  }
  std::vector<Seconds> ends;
  Seconds time = 0;
  for (size_t i = 0; i < path.size(); ++i) {
    speeds[i + 1] = std::min(speeds[i + 1], reachable(speeds[i], legs[i]));
    time += leg_time(legs[i], speeds[i], speeds[i + 1]) + std::ceil(path[i].dwell / dwell_unit - 1e-9) * dwell_unit;
    ends.push_back(time);
  }
  return ends;
}

Seconds path_time(Vec3 from, const common::Path& path, const common::MachineLimits& limits) {
  return path.empty() ? 0 : move_end_times(from, path, limits).back();
}

Seconds direct_time(Vec3 from, Vec3 to, const common::MachineLimits& limits) {
  return leg_time(make_leg(from, {to}, limits), 0, 0);
}

}  // namespace planning
