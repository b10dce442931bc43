#include "language/step_count.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

namespace language {

Mistake too_many_steps(const Location& where) {
  return {where, fmt::format("the case takes more than {} steps", most_steps_in_a_case),
          "run a short case many times with --repeat"};
}

double StepCounter::least(const Steps& steps) {
  double count = 0;
  for (const auto& step : steps) count += 1 + least_inside(step);
  return std::min<double>(count, most_steps_in_a_case + 1);
}

double StepCounter::least_inside(const Step& step) {
  if (step.keyword != nullptr) {
    if (!keywords_.contains(step.keyword)) keywords_[step.keyword] = least(step.keyword->steps);
    return keywords_[step.keyword];
  }
  const auto body = step.bodies.find("steps");
  if (body == step.bodies.end()) return 0;
  double rounds = step.kind->name == "together" ? 1 : 0;
  if (step.kind->name == "repeat") Diagnostics().attempt([&] { rounds = as_number(*step.arguments.find("times")); });
  return rounds * least(body->second);
}

}  // namespace language
