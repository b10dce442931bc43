#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>

#include "common/time.hpp"

namespace dashboard {

using common::Seconds;

/// Rig time as a watcher sees it. It holds a virtual clock back, which changes nothing that the run can tell.
class RigClock {
 public:
  static constexpr double slowest = 0.1;
  static constexpr double fastest = 1000;

  /// Without a `speed`, rig time is real time.
  void start(Seconds now, std::optional<double> speed);
  /// For a run on other computers, whose time is known only from their news. Does nothing after `start`.
  void follow(Seconds now);
  void stop();
  /// Throws a Refusal for a real clock, or a speed out of bounds.
  void set_speed(double speed);
  /// Returns when a virtual clock may go on to `time`, or at once while `hurry` holds.
  void wait_until(Seconds time, const std::function<bool()>& hurry);

  Seconds now() const;
  std::optional<double> speed() const;

 private:
  Seconds due() const;
  void anchor_at(Seconds time);

  mutable std::mutex mutex_;
  std::optional<double> speed_;
  bool started_ = false;
  Seconds anchor_ = 0;
  std::chrono::steady_clock::time_point anchored_;
  Seconds limit_ = 0;  // The run has come no further than this.
};

}  // namespace dashboard
