#pragma once

#include "execution/gantry_hold.hpp"
#include "execution/gantry_lease.hpp"
#include "execution/pin_guard.hpp"
#include "execution/run_plan.hpp"
#include "planning/delay_memory.hpp"

namespace execution {

/// What a lane keeps from one job to the next.
struct LaneMemory {
  std::optional<planning::PathPlanner> planner;  // For foreseeing turns; the gantry plans the real paths.
  planning::DelayMemory delays;
  language::Bindings suite_variables;
  Seconds last_input = -common::never;
  std::string last_input_name;
  int pin_attempts = 0;
  bool card_may_be_in = false;
  std::vector<std::string> typed_secrets;  // By the last case, and so possibly still on the screen.
};

/// What the steps of one job work with.
struct Lane {
  Lane(Station& station, const RunPlan& plan, LaneMemory& memory, const language::Terminal* terminal,
       language::Interpreter interpreter)
      : station(station),
        plan(plan),
        memory(memory),
        terminal(terminal),
        interpreter(std::move(interpreter)),
        rules(terminal),
        prompt(terminal != nullptr ? terminal->model->prompt_timeout : common::never),
        gantry(station, terminal, prompt),
        pins(terminal, memory.pin_attempts) {}

  /// Writes the card's count to the ledger if it has changed.
  Task<> store_pin_attempts() {
    if (pins.attempts() != memory.pin_attempts) co_await station.store_pin_attempts(pins.attempts());
    memory.pin_attempts = pins.attempts();
    co_return {};
  }

  language::Masker& secrets() { return interpreter.variables().secrets(); }

  Station& station;
  const RunPlan& plan;
  LaneMemory& memory;
  const language::Terminal* terminal;
  language::Interpreter interpreter;
  HoldRules rules;
  PromptClock prompt;
  GantryLease gantry;
  PinGuard pins;
  Seconds came_late = 0;  // By how much the camera missed the end of the action before a watch.
};

/// The device under test did not do what a step expects.
struct StepFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace execution
