#include "control/order.hpp"

namespace control {

Point Order::point_at(Spot spot) const {
  Point point;
  for (const auto& range : ranges) point.push_back(range.low);
  for (size_t i = 0; i < free_axes.size(); ++i) {
    const auto [low, high] = ranges[free_axes[i]];
    const bool logarithmic = axes()[free_axes[i]].logarithmic;
    const double share = i == 0 ? spot.x : spot.y;
    const double exact = logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
    const double steps = std::pow(10, 6 - std::ceil(std::log10(logarithmic ? exact : high - low)));
    const double rounded = std::round(exact * steps) / steps + 0.0;  // Adding 0 turns -0 into 0.
    const bool at_end = share == 0 || share == 1 || !std::isfinite(rounded);
    point[free_axes[i]] = at_end ? (share < 0.5 ? low : high) : std::clamp(rounded, low, high);
  }
  return point;
}

Spot Order::spot_of(const Point& point) const {
  const auto share = [&](size_t i) {
    if (i >= free_axes.size()) return 0.0;
    const auto [low, high] = ranges[free_axes[i]];
    const double value = point[free_axes[i]];
    return axes()[free_axes[i]].logarithmic ? std::log(value / low) / std::log(high / low)
                                            : (value - low) / (high - low);
  };
  return {share(0), share(1)};
}

Seconds Order::time_on_devices() const {
  constexpr Seconds typical_exchange = 0.005;
  Seconds each = 0;
  for (const auto& controller : study.controllers) {
    const auto* loop = std::get_if<DeviceLoop>(&controller.system);
    if (loop == nullptr) continue;
    const auto& timing = controller.timing;
    each += loop->rest + static_cast<double>(timing.samples()) * (loop->plant ? typical_exchange : timing.dt);
  }
  return std::min(time, each * static_cast<double>(budget)) + each * repeats;
}

}  // namespace control
