#pragma once

#include "execution/gantry_hold.hpp"
#include "execution/gantry_lease.hpp"
#include "execution/pin_guard.hpp"
#include "execution/run_plan.hpp"
#include "planning/delay_memory.hpp"

namespace execution {

/// What must be left of a prompt's time for a look, someone else's turn, and then the press.
inline constexpr Seconds time_to_look_and_answer = 12;

/// What a lane keeps from one job to the next.
struct LaneMemory {
  std::optional<planning::PathPlanner> planner;  // For foreseeing turns; the gantry plans the real paths.
  planning::DelayMemory delays;
  language::Bindings suite_variables;
  Seconds last_input = -common::never;
  std::string last_input_name;
  PinGuard pins;
  int stored_pin_attempts = 0;
  bool card_may_be_in = false;
  std::vector<std::string> typed_secrets;  // By the last case, and so possibly still on the screen.
  std::optional<common::Area> secret_pad;  // Where in a frame a secret was last typed, until the next other input.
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
        gantry(station, terminal, prompt) {}

  /// Writes the card's count to the ledger if it has changed.
  Task<> store_pin_attempts() {
    const int attempts = memory.pins.attempts();
    if (attempts != memory.stored_pin_attempts) co_await station.store_pin_attempts(attempts);
    memory.stored_pin_attempts = attempts;
    co_return {};
  }

  /// The prompt would not survive someone else's turn, so the gantry is kept through a reading or a feeder's move.
  bool prompt_is_running_out() const { return prompt.expiry(station.now()) < station.now() + time_to_look_and_answer; }

  language::Masker& secrets() { return interpreter.variables().secrets(); }

  Station& station;
  const RunPlan& plan;
  LaneMemory& memory;
  const language::Terminal* terminal;
  const language::Suite* suite = nullptr;
  DeviceSet devices;
  language::Interpreter interpreter;
  HoldRules rules;
  PromptClock prompt;
  GantryLease gantry;
  bool past_failure = false;  // In a teardown or a recovery after a step that did not pass.
  Seconds came_late = 0;      // By how much the camera missed the end of the action before a watch.
};

/// The device under test did not do what a step expects.
struct StepFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace execution
