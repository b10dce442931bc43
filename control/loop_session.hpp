#pragma once

#include <memory>
#include <utility>

#include "control/batch.hpp"
#include "control/controller.hpp"

namespace control {

/// One run of a controller on a device.
struct LoopRun {
  DeviceLoop loop;
  Timing timing;
  Range physical;
  Stimulus stimulus;
};

/// The host's side of a run: lines and the time go in, and lines come out. docs/controllers.md has the protocol.
/// However the run ends, the last line out is the safe value.
class LoopSession {
 public:
  struct Failure {
    std::string cause;
    bool of_the_rig = false;
  };

  /// `number` tells this run's READY from an earlier one's.
  LoopSession(std::shared_ptr<const LoopRun> run, uint64_t number, Seconds now);

  /// False for a line that is no part of the protocol.
  bool received(std::string_view line, Seconds now);
  void tick(Seconds now);
  void abandon();

  std::vector<std::string> take_lines() { return std::exchange(lines_, {}); }
  Seconds next_deadline() const { return done() ? common::never : std::min(deadline_, last_moment_); }
  bool done() const { return state_ == State::done; }
  const std::optional<Failure>& failure() const { return failure_; }
  /// If the run was stopped, it ends with the value that was outside the physical range.
  const Trace& trace() const { return trace_; }

 private:
  enum class State { resetting, resting, running, stopping, done };

  void send_reset(Seconds now);
  void begin(Seconds now);
  void send_step(Seconds now);
  void send_desired(size_t sample);
  void take_output(double sample, double output, Seconds now);
  void take_sample(double echoed, Seconds time, double actual, Seconds now);
  void stop(Seconds now);
  void fail(std::string cause, bool of_the_rig = false);

  std::shared_ptr<const LoopRun> run_;
  uint64_t number_;
  std::optional<Plant> plant_;
  State state_ = State::resetting;
  Seconds deadline_ = 0;
  Seconds last_moment_;  // For the state as a whole.
  std::optional<size_t> sent_;
  std::optional<common::Vec2> previous_;  // The time and the actual value of the device's last sample.
  Trace trace_;
  std::vector<std::string> lines_;
  std::optional<Failure> failure_;
};

}  // namespace control
