#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "execution/orders.hpp"

namespace execution {

using common::Seconds;

/// Stands between a node's run and the network, whose threads differ, and whose clocks do with the embedded twin.
/// A virtual clock stands still while the coordinator owes an answer, and then pays for the network's round trip.
class OrderDesk {
 public:
  using Send = std::function<void(const Wishes&, Seconds now)>;

  OrderDesk(Send send, bool virtual_clock) : send_(std::move(send)), virtual_clock_(virtual_clock) {}

  /// From the run. `at_rest`: it has nothing to do until more orders come.
  void tell(const Wishes& wishes, bool at_rest, Seconds now);
  /// From the network.
  void deliver(Orders orders);

  /// The next orders that are due. On a real clock, or a virtual one that stands still, it waits this long for some.
  std::optional<Orders> next(Seconds now, std::chrono::milliseconds patience);
  /// How far a virtual clock may run. None while it must stand still.
  std::optional<Seconds> free_until() const;

 private:
  using WallClock = std::chrono::steady_clock;

  bool holds_clock() const {
    return !closed_ && (!wanting_.empty() || !claiming_.empty() || (at_rest_ && due_.empty()));
  }

  Send send_;
  bool virtual_clock_;
  mutable std::mutex mutex_;
  std::condition_variable delivered_;
  std::deque<std::pair<Seconds, Orders>> due_;
  std::set<int> wanting_;
  std::set<int64_t> claiming_;
  WallClock::time_point last_claim_;
  Seconds round_trip_ = 0;
  Seconds now_ = 0;
  bool at_rest_ = false;
  bool closed_ = false;
};

}  // namespace execution
