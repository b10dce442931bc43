#pragma once

#include "execution/device_steps.hpp"

namespace execution {

/// A case's `drive` and `search` steps.
class ControlSteps {
 public:
  /// With `case_id`, finished runs go into the journal, and a resume does not make them again.
  ControlSteps(Lane& lane, DeviceSteps& devices, std::optional<int64_t> case_id)
      : lane_(lane), devices_(devices), case_id_(case_id) {}

  /// Ends with StepFailure past a limit, and with RigError if a run cannot be made.
  Task<> perform(const language::ControlStep& step, reports::StepRecord& record);

  const std::map<std::string, double>& measurements() const { return measurements_; }

 private:
  Lane& lane_;
  DeviceSteps& devices_;
  std::optional<int64_t> case_id_;
  int steps_begun_ = 0;
  std::map<std::string, double> measurements_;
};

}  // namespace execution
