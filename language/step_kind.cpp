#include "language/step_kind.hpp"

#include <algorithm>

#include "common/regex.hpp"
#include "language/expression.hpp"
#include "language/yaml_reader.hpp"

namespace language {

const std::vector<StepKind>& step_kinds() {
  static const auto kinds = [] {
    std::vector<StepKind> all;
    for (const auto& group : {key_steps(), card_steps(), screen_steps(), touch_steps(), flow_steps(), machine_steps(),
                              device_steps(), sdl_steps(), control_steps()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return kinds;
}

const StepKind* find_step_kind(std::string_view name) {
  const auto& kinds = step_kinds();
  const auto found = std::find_if(kinds.begin(), kinds.end(), [&](auto& kind) { return kind.name == name; });
  return found == kinds.end() ? nullptr : &*found;
}

const Steps* Call::body(const std::string& name) const {
  const auto found = step.bodies.find(name);
  return found == step.bodies.end() ? nullptr : &found->second;
}

void check_type(const Node& value, ParameterType type) {
  try {
    if (type == ParameterType::text) as_text(value);
    if (type == ParameterType::texts) as_texts(value);
    if (type == ParameterType::duration) as_duration(value);
    if (type == ParameterType::number) as_number(value);
    if (type == ParameterType::flag) as_flag(value);
    if (type == ParameterType::region) as_region(value);
    if (type == ParameterType::map) as_entries(value);
    if (type == ParameterType::any && value.kind == Node::Kind::empty) as_text(value);
    if (type == ParameterType::expression) Expression(as_text(value)).names();
    if (type == ParameterType::regex && common::Regex(as_text(value)).search("")) {
      throw Mistake(value.where, "this regular expression matches nothing at all, and so any screen or line",
                    "use + where it has *");
    }
  } catch (const ExpressionError& error) {
    throw Mistake(value.where, std::string("this is not an expression: ") + error.what());
  } catch (const common::RegexError& error) {
    throw Mistake(value.where, std::string("this is not a regular expression: ") + error.what());
  }
}

}  // namespace language
