#include "planning/delay_memory.hpp"

#include <algorithm>

namespace planning {
namespace {

constexpr size_t samples_kept = 12;  // Few, so that a drifting terminal is followed.
constexpr size_t screens_kept = 1000;
constexpr common::Seconds step_past_a_miss = 0.3;

}  // namespace

void DelayMemory::learn(const std::string& screen, common::Seconds missed, common::Seconds seen) {
  if (samples_.size() == screens_kept && !samples_.contains(screen)) samples_.erase(samples_.begin());
  auto& samples = samples_[screen];
  samples.push_back({missed, seen});
  if (samples.size() > samples_kept) samples.pop_front();
}

DelayMemory::Forecast DelayMemory::forecast(const std::string& screen) const {
  const auto found = samples_.find(screen);
  if (found == samples_.end()) return {};
  Forecast forecast{.earliest = common::never};
  for (const auto& [missed, seen] : found->second) {
    if (missed > 0) forecast.due = std::max(forecast.due, std::min(seen, missed + step_past_a_miss));
    forecast.earliest = std::min(forecast.earliest, seen);
  }
  forecast.earliest = std::min(forecast.earliest, forecast.due) * 0.8;
  return forecast;
}

}  // namespace planning
