#include "control/fault_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace control {

const std::vector<FaultModelKind>& fault_model_kinds() {
  static const std::vector<FaultModelKind> kinds = {step_model(), disturbance_model(), comparison_model(), sine_model(),
                                                    allowed_oscillation_model()};
  return kinds;
}

std::vector<Result> standard_results() {
  return {{"stability"},
          {"precision"},
          {"smoothness"},
          {"responsiveness"},
          {"steadiness"},
          {"settled_mean", Result::Kind::figure},
          {"range_exceeded", Result::Kind::flag}};
}

Stimulus step_stimulus(double initial, double final, const Timing& timing) {
  Stimulus stimulus{std::vector(timing.samples(), final), std::vector(timing.samples(), 0.0), final, timing.phase + 1};
  std::fill_n(stimulus.desired.begin(), timing.phase, initial);
  return stimulus;
}

Stimulus sine_stimulus(double offset, double amplitude, double frequency_hz, const Timing& timing) {
  Stimulus stimulus{std::vector(timing.samples(), offset), std::vector(timing.samples(), 0.0), offset};
  for (size_t k = 0; k < timing.samples(); ++k) {
    stimulus.desired[k] += amplitude * std::sin(2 * std::numbers::pi * frequency_hz * timing.time_of(k));
  }
  return stimulus;
}

double as_frequency(const Node& node, const Timing& timing) {
  const double frequency = language::as_positive(node);
  if (frequency < 0.5 / timing.dt) return frequency;
  throw Mistake(node.where, fmt::format("samples {} s apart cannot show {} Hz", timing.dt, frequency),
                "choose a shorter 'dt'");
}

}  // namespace control
