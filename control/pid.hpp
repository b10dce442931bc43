#pragma once

#include <algorithm>
#include <cmath>

#include "common/geometry.hpp"
#include "common/time.hpp"

namespace control {

struct PidSettings {
  double kp = 0;
  double ki = 0;
  double kd = 0;
  common::Seconds tf = 0;  // Of the filter on the derivative.
  common::Range output{-common::never, common::never};
  bool anti_windup = false;
  size_t period = 1;    // In samples.
  double deadband = 0;  // A desired value that differs by no more than this fraction is ignored.
};

/// Takes the derivative of the actual value, so that a step gives no kick.
class Pid {
 public:
  Pid(const PidSettings& settings, common::Seconds dt)
      : settings_(settings),
        integral_gain_(settings.ki * dt * static_cast<double>(settings.period)),
        filter_(settings.tf / (settings.tf + dt * static_cast<double>(settings.period))),
        derivative_gain_(settings.kd / (settings.tf + dt * static_cast<double>(settings.period))) {}

  /// Call at each sample. The output is held between periods.
  double update(double desired, double actual) {
    if (samples_to_hold_-- > 0) return output_;
    samples_to_hold_ = settings_.period - 1;
    if (std::abs(desired - held_) > settings_.deadband * std::abs(held_)) held_ = desired;
    const double error = held_ - actual;
    const double integral = integral_ + integral_gain_ * error;
    derivative_ = filter_ * derivative_ - derivative_gain_ * (actual - previous_);
    previous_ = actual;
    const double wanted = settings_.kp * error + integral + derivative_;
    output_ = std::clamp(wanted, settings_.output.low, settings_.output.high);
    if (!settings_.anti_windup || (wanted - output_) * error <= 0) integral_ = integral;
    return output_;
  }

 private:
  PidSettings settings_;
  double integral_gain_;
  double filter_;
  double derivative_gain_;
  size_t samples_to_hold_ = 0;
  double held_ = 0;
  double integral_ = 0;
  double derivative_ = 0;
  double previous_ = 0;
  double output_ = 0;
};

}  // namespace control
