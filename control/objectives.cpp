#include "control/objectives.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace control {
namespace {

size_t first_within(Samples samples, double target, double band) {
  return std::find_if(samples.begin(), samples.end(), [&](double y) { return std::abs(y - target) <= band; }) -
         samples.begin();
}

}  // namespace

double mean_of(Samples samples) {
  return std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

double stability(Samples samples) {
  const double mean = mean_of(samples);
  double squares = 0;
  for (const double y : samples) squares += (y - mean) * (y - mean);
  return std::sqrt(squares / static_cast<double>(samples.size() - 1));
}

double precision(Samples samples, double target) {
  double furthest = 0;
  for (const double y : samples) furthest = std::max(furthest, std::abs(y - target));
  return furthest;
}

double smoothness(Samples samples, double target, double band) {
  const auto entry = first_within(samples, target, band);
  return entry == samples.size() ? common::never : precision(samples.subspan(entry), target);
}

Seconds responsiveness(Samples samples, double target, double band, Seconds dt) {
  // Dividing by the rate gives 0.35 where multiplying gives 0.35000000000000003, which a limit of 0.35 would fail.
  return static_cast<double>(std::min(first_within(samples, target, band), samples.size() - 1)) / (1 / dt);
}

double steadiness(Samples samples) {
  Range seen{samples[0], samples[0]};
  for (const double y : samples) seen = {std::min(seen.low, y), std::max(seen.high, y)};
  return seen.high - seen.low;
}

bool leaves_range(Samples samples, Range range) {
  return !std::all_of(samples.begin(), samples.end(), [&](double y) { return range.contains(y); });
}

Scores standard_scores(const Response& response) {
  const auto& controller = response.controller;
  const double target = response.stimulus.target;
  const auto transient = response.actual.subspan(response.stimulus.transient);
  return {stability(response.settled()),
          precision(response.settled(), target),
          smoothness(transient, target, controller.smoothness_band),
          responsiveness(transient, target, controller.response_band, controller.timing.dt),
          steadiness(response.settled()),
          mean_of(response.settled()),
          leaves_range(response.actual, controller.physical) ? 1.0 : 0.0};
}

}  // namespace control
