#pragma once

#include <map>

#include "execution/lane.hpp"

namespace execution {

/// A case's dealings with the devices that it has to itself. Tasks end with StepFailure or RigError as a device says.
class DeviceSteps {
 public:
  explicit DeviceSteps(Lane& lane) : lane_(lane) {}

  /// Waits until each is connected. What they said before does not count.
  Task<> begin();
  /// Returns what the step has for the log.
  Task<std::string> perform(const language::DeviceStep& step);
  /// One run of a controller. The trace is cut short if it left the physical range.
  Task<control::Trace> run_loop(const language::Device& device, devices::RunLoop run);
  /// Call just before doing something to a terminal.
  Task<> note_action();
  /// Waits for the verdict of all that is still armed.
  Task<> conclude();
  /// Drops all that is not pinned. Never fails.
  Task<> end();

  /// What was said last on the device that has just failed a step, if one has.
  std::string take_traffic() { return std::exchange(traffic_, {}); }
  const std::map<std::string, double>& measurements() const { return measurements_; }

 private:
  void require(const language::Device& device) const;
  Task<devices::Reply> ask(const language::Device* device, devices::Command command);
  Task<> ask_each(devices::Command command);

  Lane& lane_;
  bool begun_ = false;
  std::string traffic_;
  std::map<std::string, double> measurements_;
};

}  // namespace execution
