#include "execution/granted_cases.hpp"

#include <algorithm>

namespace execution {

void GrantedCases::follow(const Orders& orders) {
  for (const int lane : orders.later) lanes_.at(lane).idle = false;
  for (const int lane : orders.idle) lanes_.at(lane).idle = true;
  for (const auto& grant : orders.grants) {
    auto& lane = lanes_.at(grant.lane);
    lane.granted = grant.id;
    lane.idle = false;
    return_grant_if_withdrawn(lane);
  }
  closed_ = closed_ || orders.course != Orders::Course::go_on;
}

std::optional<int64_t> GrantedCases::take(int lane, const Chooser& choose) {
  auto& wish = lanes_[lane];
  if (closed_) return std::nullopt;
  if (const auto id = std::exchange(wish.granted, std::nullopt)) {
    wish.asked = false;
    if (choose(plan_.case_of(*id)) != Liking::never) return id;
    finish(*id);
  }
  if (!std::exchange(wish.asked, true)) wishes_.wants.push_back({lane});
  return std::nullopt;
}

void GrantedCases::note_setback(int lane, const language::Suite* suite, const std::string& cause) {
  const auto& suites = plan_.suites;
  const auto found = std::find_if(suites.begin(), suites.end(), [&](auto& each) { return each.get() == suite; });
  wishes_.setbacks.push_back(
      {lane, suite != nullptr ? static_cast<int>(found - suites.begin()) : -1, plan_.secrets.mask(cause)});
  lanes_[lane].withdrawn = lanes_[lane].withdrawn || suite == nullptr;
  return_grant_if_withdrawn(lanes_[lane]);
}

void GrantedCases::return_grant_if_withdrawn(LaneWish& lane) {
  if (lane.withdrawn && lane.granted) finish(*std::exchange(lane.granted, std::nullopt));
}

}  // namespace execution
