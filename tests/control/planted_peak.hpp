#pragma once

#include "control/objectives.hpp"
#include "control/search/methods.hpp"

/// A gain-scheduled PI loop on a stiffening spring. One entry of its schedule is bad: that for steps near `bad_step`.
/// Returns the smoothness of a step from `step.x` to `step.y`.
inline double planted_smoothness(control::Spot step, control::Spot bad_step) {
  constexpr double dt = 0.01;
  constexpr size_t phase = 600;
  control::Trace trace(2 * phase + 1);
  double position = 0;
  double speed = 0;
  double integral = 0;
  double gain = 0;
  for (size_t k = 0; k < trace.size(); ++k) {
    const double desired = k < phase ? step.x : step.y;
    if (k == 0 || k == phase) {
      const auto off = control::Spot{k == 0 ? 0 : step.x, desired} - bad_step;
      gain = 1 + 3 * std::exp(-std::pow(off.x / 0.04, 2) - std::pow(off.y / 0.025, 2));
    }
    trace[k] = position;
    const double error = desired - position;
    integral += 2 * gain * dt * error;
    const double force = std::clamp(gain * error + integral, -0.6, 1.6);
    speed += dt * (9 * (force - position - 0.2 * position * position * position) - 3.6 * speed);
    position += dt * speed;
  }
  return control::smoothness(control::Samples(trace).subspan(phase + 1), step.y, 0.02);
}
