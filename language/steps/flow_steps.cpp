#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr int most_rounds = 1'000'000;

Action build_repeat(const Call& call) {
  const auto* counter = call.find("as");
  return Block{.steps = call.body("steps"),
               .times = as_integer(call["times"], 0, most_rounds),
               .counter = counter != nullptr ? counter->text : ""};
}

// Empty if a check cannot tell.
std::optional<Value> evaluate_if_known(const Call& call, const Node& expression,
                                       std::vector<std::string>* used = nullptr) {
  try {
    auto value = call.variables.evaluate(expression, used);
    return call.variables.take_used_unknown() ? std::nullopt : std::optional(std::move(value));
  } catch (const Mistake& mistake) {
    // A stand-in value may have the wrong type; a misspelt name, which comes with advice, is wrong in any run.
    if (!call.variables.take_used_unknown() || !mistake.advice.empty()) throw;
    return std::nullopt;
  }
}

Action build_if(const Call& call) {
  const auto condition = evaluate_if_known(call, call["condition"]);
  if (!condition) return Block{.steps = call.body("then"), .other_steps = call.body("else")};
  return Block{.steps = call.body(condition->truthy() ? "then" : "else")};
}

Node to_node(const Value& value, const Location& where) {
  const auto* list = std::get_if<Value::List>(&value.data);
  if (list == nullptr) return Node::scalar(value.to_string(), where);
  Node node{.kind = Node::Kind::list, .where = where};
  for (const auto& item : *list) node.items.push_back(to_node(item, where));
  return node;
}

Action build_set(const Call& call) {
  std::vector<std::string> shown;
  for (const auto& entry : as_entries(call["variables"])) {
    Binding binding;
    if (const auto* expression = entry.value.find("eval")) {
      const auto value = evaluate_if_known(call, *expression);
      binding = {to_node(value.value_or(Value{1.0}), expression->where), value.has_value()};
    } else {
      binding.value = call.variables.expand(entry.value);
      binding.known = !call.variables.take_used_unknown();
    }
    shown.push_back(entry.key + " = " + binding.value.to_string());
    call.variables.assign(entry.key, std::move(binding));
  }
  return Note{common::join(shown)};
}

Action build_assert(const Call& call) {
  std::vector<std::string> used;
  const auto condition = evaluate_if_known(call, call["condition"], &used);
  if (!condition || condition->truthy()) return Note{common::join(used)};
  const auto* message = call.find("message");
  return Fail{fmt::format("{}'{}' is false{}{}", message != nullptr ? message->text + ": " : "", call["condition"].text,
                          used.empty() ? "" : " with ", common::join(used))};
}

}  // namespace

std::vector<StepKind> flow_steps() {
  using Type = ParameterType;
  return {
      {"wait",
       "Let time pass.",
       "wait: 2s",
       {{"duration", Type::duration, true}},
       false,
       [](const Call& call) { return Wait{as_duration(call["duration"])}; }},
      {"together",
       "Keep the gantry throughout these steps.",
       "together: [{type: 5}, {wait: 1s}, {press: red}]",
       {{"steps", Type::steps, true}},
       false,
       [](const Call& call) { return Block{.steps = call.body("steps"), .together = true}; }},
      {"repeat",
       "Run steps several times.",
       "repeat: {times: 3, as: round, steps: [{log: 'round ${round}'}]}",
       {{"times", Type::number, true}, {"steps", Type::steps, true}, {"as"}},
       false,
       build_repeat},
      {"if",
       "Choose steps by an expression.",
       "if: {condition: model == 'touch', then: [{press: red}], else: [{log: skipped}]}",
       {{"condition", Type::expression, true}, {"then", Type::steps, true}, {"else", Type::steps}},
       false,
       build_if},
      {"set",
       "Set variables for the rest of the case.",
       "set: {amount: 500, twice: {eval: amount * 2}}",
       {{"variables", Type::map, true}},
       false,
       build_set},
      {"assert",
       "Fail unless an expression is true.",
       "assert: len(terminal) > 0",
       {{"condition", Type::expression, true}, {"message"}},
       false,
       build_assert},
      {"log",
       "Write a line in the log.",
       "log: running on ${terminal}",
       {{"text", Type::any, true}},
       false,
       [](const Call& call) { return Note{call["text"].to_string()}; }},
  };
}

}  // namespace language
