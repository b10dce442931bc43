#include "language/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/step_count.hpp"
#include "language/step_kind.hpp"

namespace language {
namespace {

std::string shown_arguments(const Node& arguments, std::string_view unnamed) {
  std::vector<std::string> parts;
  for (const auto& entry : arguments.entries) {
    parts.push_back((entry.key == unnamed ? "" : entry.key + ": ") + entry.value.to_string());
  }
  return common::join(parts);
}

}  // namespace

void Interpreter::start(const std::vector<Section>& sections) {
  frames_.clear();
  variables_.leave_all_keywords();
  steps_taken_ = 0;
  for (const auto& [title, steps] : sections) {
    if (!steps->empty()) frames_.insert(frames_.begin(), {.block = {steps}, .title = title, .entered = title.empty()});
  }
}

std::optional<Interpreter::Event> Interpreter::next() {
  while (!frames_.empty()) {
    auto& frame = frames_.back();
    if (!std::exchange(frame.entered, true)) return Event{.kind = Event::Kind::enter, .name = frame.title};
    const auto* steps = frame.block.steps;
    if (steps == nullptr || frame.next == steps->size() || frame.block.times == 0) {
      if (auto left = finish_round()) return left;
      continue;
    }
    if (frame.next == 0 && !frame.block.counter.empty()) {
      variables_.assign(frame.block.counter, {Node::scalar(std::to_string(frame.round))});
    }
    const auto& step = (*steps)[frame.next++];
    last_step_ = &step;
    count_step(step.where);
    variables_.take_used_unknown();
    return step.keyword != nullptr ? call_keyword(step) : call_built_in(step);
  }
  return std::nullopt;
}

void Interpreter::count_step(const Location& where) {
  if (++steps_taken_ <= most_steps_in_a_case) return;
  frames_.clear();
  throw too_many_steps(where);
}

std::optional<Interpreter::Event> Interpreter::finish_round() {
  auto& frame = frames_.back();
  frame.next = 0;
  if (frame.round++ < frame.block.times && frame.block.steps != nullptr && !frame.block.steps->empty())
    return std::nullopt;
  if (frame.block.other_steps != nullptr) {
    frame.block.steps = std::exchange(frame.block.other_steps, nullptr);
    return std::nullopt;
  }
  const Event left{.kind = Event::Kind::leave, .step = frame.step, .name = frame.title};
  frames_.pop_back();
  if (left.step != nullptr && left.step->keyword != nullptr) variables_.leave_keyword();
  return left.step != nullptr || !left.name.empty() ? std::optional(left) : std::nullopt;
}

Interpreter::Event Interpreter::call_keyword(const Step& step) {
  Bindings parameters;
  Node shown;
  for (const auto& parameter : step.keyword->parameters) {
    const auto* given = step.arguments.find(parameter.name);
    auto value = variables_.expand(given != nullptr ? *given : *parameter.default_value);
    shown.entries.push_back({parameter.name, {}, value});
    parameters[parameter.name] = {std::move(value), !variables_.take_used_unknown()};
  }
  variables_.enter_keyword(std::move(parameters));
  frames_.push_back({.block = {&step.keyword->steps}, .step = &step});
  return {Event::Kind::enter, &step, step.keyword->name, shown_arguments(shown, "")};
}

Interpreter::Event Interpreter::call_built_in(const Step& step) {
  const auto& kind = *step.kind;
  Event event{.step = &step, .name = kind.name};
  Node arguments{.kind = Node::Kind::map, .where = step.where};
  bool any_unknown = false;
  for (const auto& parameter : kind.parameters) {
    const auto* given = step.arguments.find(parameter.name);
    if (given == nullptr) continue;
    const bool as_written = parameter.type == ParameterType::expression || parameter.type == ParameterType::map;
    const auto& value =
        arguments.entries.emplace_back(Node::Entry{parameter.name, {}, as_written ? *given : variables_.expand(*given)})
            .value;
    const bool unknown = variables_.take_used_unknown();
    if (!unknown && !as_written) check_type(value, parameter.type);
    any_unknown = any_unknown || unknown;
  }
  try {
    event.action = kind.build({step, arguments, variables_, rig_, terminal_, any_unknown});
  } catch (const std::runtime_error&) {
    if (!any_unknown) throw;
  }
  // A `set` may hold a secret as written; its note shows the values instead.
  if (!kind.parameters.empty() && kind.parameters[0].type != ParameterType::map) {
    event.arguments = shown_arguments(arguments, kind.parameters[0].name);
  }
  if (checking_) {
    for (const auto& name : captures_of(event.action)) variables_.assign(name, {Node::scalar("1", step.where), false});
  }
  if (const auto* block = std::get_if<Block>(&event.action)) {
    event.kind = Event::Kind::enter;
    frames_.push_back({.block = *block, .step = &step});
  }
  return event;
}

void Interpreter::capture(const Look& look, const std::vector<std::string>& groups) {
  const size_t first = groups.size() > 1 ? 1 : 0;
  for (size_t i = 0; i < look.into.size() && first + i < groups.size(); ++i) {
    variables_.assign(look.into[i], {Node::scalar(groups[first + i])});
  }
}

int Interpreter::together_depth() const {
  return static_cast<int>(
      std::count_if(frames_.begin(), frames_.end(), [](auto& frame) { return frame.block.together; }));
}

}  // namespace language
