#include <algorithm>

#include "execution/run_plan.hpp"

namespace execution {

bool share_a_device(const DeviceSet& some, const DeviceSet& others) {
  return std::any_of(some.begin(), some.end(), [&](auto* device) { return others.contains(device); });
}

// Cases that share a device, even by way of a third case, get one lane and so keep their order.
void assign_device_lanes(RunPlan& plan) {
  const auto on_devices_only = [](const PlannedCase& planned) {
    const auto& place = planned.placements[0];
    return place.terminal == nullptr && !place.devices.empty() && !planned.profile.uses_gantry &&
           !planned.profile.suite_uses_gantry;
  };
  std::vector<DeviceSet> groups;
  for (const auto& planned : plan.cases) {
    if (!on_devices_only(planned)) continue;
    auto group = planned.placements[0].devices;
    std::erase_if(groups, [&](DeviceSet& other) { return share_a_device(other, group) && (group.merge(other), true); });
    groups.push_back(std::move(group));
  }
  for (auto& planned : plan.cases) {
    if (!on_devices_only(planned)) continue;
    auto& place = planned.placements[0];
    const auto group =
        std::find_if(groups.begin(), groups.end(), [&](auto& each) { return share_a_device(each, place.devices); });
    place.lane = plan.plain_lane() + 1 + static_cast<int>(group - groups.begin());
  }
  plan.device_lanes = static_cast<int>(groups.size());
}

DeviceSet RunPlan::devices_used() const {
  DeviceSet all;
  for (const auto& planned : cases) {
    for (const auto& place : planned.placements) all.insert(place.devices.begin(), place.devices.end());
  }
  return all;
}

}  // namespace execution
