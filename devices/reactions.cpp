// The part of Device that runs `valid_if`, `do`, `do_once` and `run_after`.
#include <fmt/core.h>

#include <algorithm>

#include "devices/device.hpp"
#include "language/interpreter.hpp"

namespace devices {
namespace {

constexpr int most_reactions_at_once = 20'000;

Node groups_of(const Expectations::Occurrence& occurrence) {
  auto groups = json_array({});
  for (const auto& group : occurrence.groups) groups.items.push_back(json_string(group));
  return groups;
}

}  // namespace

void Device::run_reactions() {
  for (int count = 0; count < most_reactions_at_once; ++count) {
    const void* suite = expectations_.suite();
    try {
      if (const auto occurrence = expectations_.take_occurrence()) {
        react_to(*occurrence);
      } else if (!timers_.empty() && timers_.begin()->first <= now_) {
        const auto timer = std::move(timers_.extract(timers_.begin()).mapped());
        suite = timer.suite;
        // Steps that come due while another suite has the device would disturb its cases.
        if (suite == expectations_.suite()) run_steps(timer.reactions->every_time, timer.reactions->variables);
      } else {
        return;
      }
    } catch (const language::Mistake& mistake) {
      expectations_.fail(suite, {fmt::format("{}: {}", mistake.where.file_and_line(), traffic_.shown(mistake.what()))});
    } catch (const std::runtime_error& error) {
      expectations_.fail(suite, {traffic_.shown(error.what())});
    }
    reacting_ = nullptr;
  }
  while (expectations_.take_occurrence()) {
  }
  timers_.clear();
  refuse("its reactions set each other off without end");
}

void Device::react_to(const Expectations::Occurrence& occurrence) {
  auto& reactions = *occurrence.armed->reactions;
  auto& variables = reactions.variables;
  reacting_ = &variables;
  const auto& groups = occurrence.groups;
  const size_t first_group = groups.size() > 1 ? 1 : 0;
  // Once an `expect` has returned, or a pin's case has ended, it must not change the case's variables any more.
  const auto& armed = *occurrence.armed;
  const bool for_the_case = armed.in_this_case && (armed.from == Expectations::From::now ||
                                                   occurrence.number <= std::max<int64_t>(armed.times.least, 1));
  for (size_t i = 0; i < reactions.into.size(); ++i) {
    const auto value = groups.empty() ? occurrence.message->to_node() : json_string(groups.at(first_group + i));
    for_the_case ? capture(reactions.into[i], value) : variables.assign(reactions.into[i], {value});
  }
  variables.assign("message", {occurrence.message->to_node()});
  variables.assign("groups", {groups_of(occurrence)});
  variables.assign("occurrence", {json_number(occurrence.number)});
  if (reactions.valid_if && !variables.evaluate(*reactions.valid_if).truthy()) {
    expectations_.blame(*occurrence.armed, fmt::format("'{}' is false for '{}'", reactions.valid_if->text,
                                                       traffic_.shown(occurrence.message->to_string())));
  }
  // These run after a failed check too, so that a device is not left waiting for its answer.
  if (occurrence.number == 1) run_steps(reactions.first_time, variables);
  run_steps(reactions.every_time, variables);
}

void Device::run_steps(const language::Steps* steps, language::Variables& variables) {
  if (steps == nullptr) return;
  language::Interpreter interpreter(variables, &rig_, nullptr);
  interpreter.start({{"", steps}});
  reacting_ = &interpreter.variables();
  while (const auto event = interpreter.next()) {
    if (event->kind != language::Interpreter::Event::Kind::act) continue;
    traffic_.secrets.add_all(reacting_->secrets());
    if (const auto* failure = std::get_if<language::Fail>(&event->action)) {
      throw language::Mistake(event->step->where, failure->message);
    }
    if (event->name == "log") log(std::get<language::Note>(event->action).text);
    if (const auto command = reaction_command(event->action, *event->step, setup_)) perform(*command);
  }
  variables = std::move(interpreter.variables());
  reacting_ = &variables;
}

}  // namespace devices
