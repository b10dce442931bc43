#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "language/yaml_document.hpp"

namespace language {

struct StepKind;
struct Keyword;
struct Step;
using Steps = std::vector<Step>;

/// A step as written: a call of a built-in step or of a keyword.
struct Step {
  Location where;
  std::string name;
  const StepKind* kind = nullptr;
  const Keyword* keyword = nullptr;
  Node arguments;                       // A map by parameter name, with variables not yet expanded.
  std::map<std::string, Steps> bodies;  // The parameters that hold steps.
};

struct Keyword {
  struct Parameter {
    std::string name;
    std::optional<Node> default_value;
  };

  Location where;
  std::string name;
  std::vector<Parameter> parameters;
  Steps steps;
  bool needs_terminal = false;
  std::string description;
};

/// By name as compared; see `step_name`.
using Keywords = std::map<std::string, Keyword>;

/// Names of steps and keywords ignore letter case, and take a space and an underscore as the same.
std::string step_name(std::string_view written);

/// Reads a list of steps, leaving out those with mistakes. Inside `owner`, its own name means the built-in step.
Steps parse_steps(const Node& list, const Keywords& keywords, Diagnostics& diagnostics, const Keyword* owner = nullptr);

/// Calls `visit` for each step, those in bodies too, without entering keywords.
template <class Visit>
void for_each_step(const Steps& steps, Visit&& visit) {
  for (const auto& step : steps) {
    visit(step);
    for (const auto& body : step.bodies) for_each_step(body.second, visit);
  }
}

bool needs_terminal(const Steps& steps);

}  // namespace language
