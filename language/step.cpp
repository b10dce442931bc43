#include "language/step.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

bool mentions_variable(const Node& node) {
  return node.text.find("${") != std::string::npos || node.find("env") != nullptr || node.find("secret") != nullptr ||
         std::any_of(node.items.begin(), node.items.end(), mentions_variable) ||
         std::any_of(node.entries.begin(), node.entries.end(), [](auto& e) { return mentions_variable(e.value); });
}

class StepParser {
 public:
  StepParser(const Keywords& keywords, Diagnostics& diagnostics, const Keyword* owner)
      : keywords_(keywords), diagnostics_(diagnostics), owner_(owner) {}

  Step parse(const Node& node) const {
    if (!node.is_scalar() && node.entries.empty()) {
      throw Mistake(node.where, "expected a step", "write it like 'press: green' or 'insert_card'");
    }
    Step step{.where = node.where, .name = node.is_scalar() ? node.text : node.entries[0].key};
    resolve(step);
    step.arguments = gather_arguments(step, node);
    const auto mistakes = diagnostics_.count();
    if (step.keyword != nullptr) {
      check_keyword_arguments(step);
    } else {
      check_built_in_arguments(step);
    }
    // A step with bad arguments is left out, so that its mistake is reported once.
    if (diagnostics_.count() != mistakes) return {.where = step.where, .name = step.name};
    return step;
  }

 private:
  void resolve(Step& step) const {
    const auto name = step_name(step.name);
    const auto keyword = keywords_.find(name);
    step.kind = find_step_kind(name);
    if (keyword != keywords_.end() && (&keyword->second != owner_ || step.kind == nullptr)) {
      step.kind = nullptr;
      step.keyword = &keyword->second;
    }
    if (step.kind != nullptr || step.keyword != nullptr) return;
    std::vector<std::string> known;
    for (const auto& other : keywords_) known.push_back(other.second.name);
    for (const auto& kind : step_kinds()) known.push_back(kind.name);
    const auto gap = step.name.find_first_of(" :");
    const bool lacks_colon = gap != std::string::npos && find_step_kind(step_name(step.name.substr(0, gap))) != nullptr;
    throw Mistake(step.where, fmt::format("there is no step or keyword '{}'", step.name),
                  lacks_colon ? fmt::format("put a colon and a space after '{}'", step.name.substr(0, gap))
                              : common::suggest(step.name, known));
  }

  static std::vector<std::string> parameter_names(const Step& step) {
    std::vector<std::string> names;
    if (step.keyword != nullptr) {
      for (const auto& parameter : step.keyword->parameters) names.push_back(parameter.name);
    } else {
      for (const auto& parameter : step.kind->parameters) names.push_back(parameter.name);
    }
    return names;
  }

  // `see: Approved`, `see: {text: Approved, timeout: 2s}`, and `timeout: 2s` on a line below all give a map by name.
  Node gather_arguments(const Step& step, const Node& node) const {
    Node arguments{.kind = Node::Kind::map, .where = step.where};
    if (node.is_scalar()) return arguments;
    const auto& value = node.entries[0].value;
    const auto names = parameter_names(step);
    const bool takes_map =
        step.kind != nullptr && !names.empty() && step.kind->parameters[0].type == ParameterType::map;
    const bool is_source = value.entries.size() == 1 &&
                           (value.find("secret") != nullptr || value.find("env") != nullptr) &&
                           std::find(names.begin(), names.end(), value.entries[0].key) == names.end();
    if (value.is_map() && !takes_map && !is_source) {
      arguments.entries = value.entries;
    } else if (value.is_list() && step.keyword != nullptr && names.size() != 1) {
      if (value.items.size() > names.size()) throw too_many(step, value, names);
      for (size_t i = 0; i < value.items.size(); ++i)
        arguments.entries.push_back({names[i], value.where, value.items[i]});
    } else if (value.kind != Node::Kind::empty || (step.kind != nullptr && step.kind->needs_argument())) {
      if (names.empty()) throw too_many(step, value, names);
      arguments.entries.push_back({names[0], value.where, value});
    }
    for (auto beside = node.entries.begin() + 1; beside != node.entries.end(); ++beside) {
      const auto other = step_name(beside->key);
      if (std::find(names.begin(), names.end(), beside->key) == names.end() &&
          (find_step_kind(other) != nullptr || keywords_.contains(other))) {
        throw Mistake(beside->where, fmt::format("'{}' and '{}' are in one step", step.name, beside->key),
                      "begin each step with '- '");
      }
      if (arguments.find(beside->key) != nullptr)
        throw Mistake(beside->where, fmt::format("'{}' is given twice", beside->key));
      arguments.entries.push_back(*beside);
    }
    return arguments;
  }

  static Mistake too_many(const Step& step, const Node& value, const std::vector<std::string>& names) {
    return {value.where,
            fmt::format("'{}' takes {}", step.name, names.empty() ? "no value" : "only " + common::join(names))};
  }

  void check_keyword_arguments(const Step& step) const {
    const Fields fields(step.arguments, fmt::format("'{}'", step.name), parameter_names(step), diagnostics_);
    for (const auto& parameter : step.keyword->parameters) {
      if (!parameter.default_value) fields.required(parameter.name, [](const Node& /*value*/) {});
    }
  }

  void check_built_in_arguments(Step& step) const {
    const Fields fields(step.arguments, fmt::format("'{}'", step.name), parameter_names(step), diagnostics_);
    for (const auto& parameter : step.kind->parameters) {
      const auto check = [&](const Node& value) {
        if (parameter.type == ParameterType::steps) {
          step.bodies[parameter.name] = parse_steps(value, keywords_, diagnostics_, owner_);
        } else if (parameter.type == ParameterType::expression || !mentions_variable(value)) {
          check_type(value, parameter.type);
        }
      };
      parameter.required ? fields.required(parameter.name, check) : fields.optional(parameter.name, check);
    }
    std::erase_if(step.arguments.entries, [&](auto& entry) { return step.bodies.contains(entry.key); });
  }

  const Keywords& keywords_;
  Diagnostics& diagnostics_;
  const Keyword* owner_;
};

}  // namespace

std::string step_name(std::string_view written) {
  auto name = common::fold(common::trim(written));
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

Steps parse_steps(const Node& list, const Keywords& keywords, Diagnostics& diagnostics, const Keyword* owner) {
  Steps steps;
  const StepParser parser(keywords, diagnostics, owner);
  if (list.kind == Node::Kind::empty) {
    diagnostics.add(list.where, "there are no steps here", "list them below, each beginning with '- '");
    return steps;
  }
  steps.reserve(list.items.size());
  for (const auto* item : one_or_many(list)) diagnostics.attempt([&] { steps.push_back(parser.parse(*item)); });
  std::erase_if(steps, [](const Step& step) { return step.kind == nullptr && step.keyword == nullptr; });
  return steps;
}

bool needs_terminal(const Steps& steps) {
  bool needed = false;
  for_each_step(steps, [&](const Step& step) {
    needed = needed || (step.keyword != nullptr ? step.keyword->needs_terminal : step.kind->needs_terminal);
  });
  return needed;
}

}  // namespace language
