#pragma once

#include <set>

#include "language/interpreter.hpp"
#include "planning/path_planner.hpp"

namespace execution {

using common::Seconds;

using DeviceSet = std::set<const language::Device*>;

/// What a case will ask of the rig, found without touching it.
struct CaseProfile {
  Seconds gantry_time = 0;
  Seconds total_time = 0;  // With the rig to itself.
  bool uses_gantry = false;
  bool suite_uses_gantry = false;  // In its setup or teardown.
  bool runs_alone = false;
  int wrong_pins = 0;      // Before its first right one.
  bool right_pin = false;  // Its last PIN is the right one.
  DeviceSet devices;
  bool simulates = false;         // It needs simulation workers.
  bool runs_native_code = false;  // An FMU, which only the machine that was given the suite may run.
};

/// Walks through the steps that `interpreter` was started on, and reports what could not be done.
/// `planner` is null without a gantry.
CaseProfile profile_steps(language::Interpreter& interpreter, const language::Rig* rig,
                          const language::Terminal* terminal, planning::PathPlanner* planner,
                          language::Diagnostics& diagnostics);

}  // namespace execution
