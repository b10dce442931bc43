#pragma once

#include <functional>
#include <string>
#include <vector>

#include "language/action.hpp"

namespace language {

enum class ParameterType { any, text, texts, regex, duration, number, flag, region, expression, map, steps };

struct Parameter {
  std::string name;
  ParameterType type = ParameterType::text;
  bool required = false;
  std::vector<std::string> choices;  // Values for an editor to offer.
};

/// What a built-in step is given.
struct Call {
  const Step& step;
  const Node& arguments;  // Expanded, but for expressions and maps.
  Variables& variables;
  const Rig* rig;
  const Terminal* terminal;  // Never null for a kind that needs one.
  bool unknown = false;      // In a check: an argument depends on what only a run can tell.

  const Node* find(std::string_view name) const { return arguments.find(name); }
  const Node& operator[](std::string_view name) const { return *arguments.find(name); }
  const Steps* body(const std::string& name) const;
};

/// Declares a built-in step. Parsing, checking and help all come from here.
struct StepKind {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Parameter> parameters;  // A value given without a name goes to the first.
  bool needs_terminal = false;
  std::function<Action(const Call&)> build;  // Throws a Mistake.
  bool value_optional = false;               // It may stand alone although it has parameters.

  bool needs_argument() const { return !parameters.empty() && !value_optional; }
};

const std::vector<StepKind>& step_kinds();
const StepKind* find_step_kind(std::string_view name);

/// Throws a Mistake unless the value has this type.
void check_type(const Node& value, ParameterType type);

// One file each, under steps/. `step_kinds` lists them.
std::vector<StepKind> key_steps();
std::vector<StepKind> card_steps();
std::vector<StepKind> screen_steps();
std::vector<StepKind> touch_steps();
std::vector<StepKind> flow_steps();
std::vector<StepKind> machine_steps();
std::vector<StepKind> device_steps();
std::vector<StepKind> sdl_steps();
std::vector<StepKind> control_steps();

}  // namespace language
