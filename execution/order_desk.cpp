#include "execution/order_desk.hpp"

#include <algorithm>

namespace execution {

void OrderDesk::tell(const Wishes& wishes, bool at_rest, Seconds now) {
  {
    const std::lock_guard lock(mutex_);
    for (const auto& want : wishes.wants) wanting_.insert(want.lane);
    for (const auto& setback : wishes.setbacks) {
      if (setback.suite < 0) wanting_.erase(setback.lane);
    }
    claiming_.insert(wishes.claims.begin(), wishes.claims.end());
    if (!wishes.claims.empty()) last_claim_ = WallClock::now();
    at_rest_ = at_rest;
    now_ = now;
  }
  if (!wishes.empty()) send_(wishes, now);
}

void OrderDesk::deliver(Orders orders) {
  const std::lock_guard lock(mutex_);
  for (const auto& grant : orders.grants) wanting_.erase(grant.lane);
  for (const auto* lanes : {&orders.later, &orders.idle}) {
    for (const int lane : *lanes) wanting_.erase(lane);
  }
  for (const auto* answers : {&orders.allowed, &orders.refused}) {
    for (const auto id : *answers) claiming_.erase(id);
  }
  if (!orders.allowed.empty()) round_trip_ = std::chrono::duration<double>(WallClock::now() - last_claim_).count();
  closed_ = closed_ || orders.course != Orders::Course::go_on;
  const Seconds due = std::max(now_ + round_trip_, orders.grants.empty() ? 0 : orders.at);
  due_.emplace_back(virtual_clock_ ? due : 0, std::move(orders));
  delivered_.notify_all();
}

std::optional<Orders> OrderDesk::next(Seconds now, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  now_ = now;
  const auto is_due = [&] { return !due_.empty() && due_.front().first <= now; };
  const auto may_go_on = [&] { return is_due() || (virtual_clock_ && !holds_clock()); };
  if (!may_go_on()) delivered_.wait_for(lock, patience, may_go_on);
  if (!is_due()) return std::nullopt;
  auto orders = std::move(due_.front().second);
  due_.pop_front();
  at_rest_ = false;  // Until the run says so again.
  return orders;
}

std::optional<Seconds> OrderDesk::free_until() const {
  const std::lock_guard lock(mutex_);
  if (holds_clock()) return std::nullopt;
  return due_.empty() ? common::never : due_.front().first;
}

}  // namespace execution
