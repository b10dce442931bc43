#pragma once

#include <fmt/core.h>

#include "control/findings.hpp"
#include "control/simulator.hpp"
#include "language/interpreter.hpp"
#include "language/suite.hpp"
#include "tests/support/files.hpp"

inline const std::string usual_setting =
    "timing: {dt: 0.01, phase: 10, settle: 6}, bands: {smoothness: 0.05, response: 0.03}, desired: [0, 1]";

/// A controller named `name` in a flow map, with the usual timing, bands and desired range.
inline std::string usual_controller(const std::string& name, const std::string& system) {
  return fmt::format("{}: {{{}, {}}}", name, system, usual_setting);
}

inline const std::string linear_loop = usual_controller(
    "loop", "plant: {num: [4], den: [1, 2, 4]}, pid: {kp: 1.5, ki: 1.8, kd: 0.4, tf: 0.05}, physical: [-0.05, 1.1]");

/// One step as a suite gives it, on a rig with the device `board`.
inline control::Order order_of(const std::string& step, const std::string& controllers = linear_loop) {
  const support::ScratchFolder folder;
  language::Diagnostics diagnostics;
  const auto rig = language::load_rig(folder.write("rig.yaml", "devices: {board: {port: none}}"), diagnostics);
  const auto text =
      fmt::format("controllers: {{{}}}\ncases:\n  - name: case\n    steps:\n      - {}\n", controllers, step);
  const auto suites = language::load_suites({folder.write("suite.yaml", text)}, diagnostics);
  diagnostics.throw_if_any();
  language::Interpreter interpreter(language::Variables({suites[0]->variables}), &rig, nullptr);
  interpreter.start({{"", &suites[0]->cases[0].steps}});
  const auto event = interpreter.next().value_or(language::Interpreter::Event{});
  return control::read_order(std::get<language::ControlStep>(event.action));
}

/// All the runs of an order whose controllers are simulated.
inline std::vector<control::Run> runs_of(const control::Order& order) {
  control::Simulator simulator({.trusts_sender = true});
  control::Hunt hunt(order);
  while (!hunt.over()) {
    const auto points = hunt.wanted();
    hunt.record(points, simulator.run({order.description, points}).scores);
  }
  return hunt.runs();
}

inline std::map<std::string, double> measured(const std::string& step, const std::string& controllers = linear_loop) {
  const auto order = order_of(step, controllers);
  return control::Findings(order, runs_of(order)).measurements();
}

inline control::Trace trace_of(const control::Order& order) {
  return control::Simulator({.trusts_sender = true}).run({order.description, order.listed, {}, true}).traces.at(0);
}
