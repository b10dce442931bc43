#pragma once

#include <span>

#include "control/batch.hpp"
#include "control/controller.hpp"

// Pure functions of a trace. Larger is worse.
namespace control {

using Samples = std::span<const double>;

/// One controller's answer to one stimulus.
struct Response {
  const Controller& controller;
  const Stimulus& stimulus;
  Samples actual;

  Samples settled() const { return actual.subspan(controller.timing.settled()); }
};

double mean_of(Samples samples);
/// The sample standard deviation.
double stability(Samples samples);
double precision(Samples samples, double target);
/// The furthest from the target, once within `band` of it. Infinite if it never is.
double smoothness(Samples samples, double target, double band);
/// The time until it is first within `band` of the target, or all the time that there is.
Seconds responsiveness(Samples samples, double target, double band, Seconds dt);
double steadiness(Samples samples);
/// A value that is not a number counts as outside.
bool leaves_range(Samples samples, Range range);

inline constexpr size_t standard_objectives = 5;

/// The five objectives in the order above, the settled mean, and whether the physical range was left.
Scores standard_scores(const Response& response);

}  // namespace control
