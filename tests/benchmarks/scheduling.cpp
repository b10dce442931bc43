// How the cost of choosing the next case and the next turn grows with terminals and queued cases.

#include <fmt/core.h>

#include <chrono>
#include <deque>
#include <random>

#include "execution/dispatcher.hpp"
#include "planning/gantry_arbiter.hpp"
#include "tests/support/files.hpp"

namespace {

template <class Work>
double microseconds_each(int count, Work&& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - began).count() / count;
}

std::unique_ptr<const execution::RunPlan> plan_for(int terminals, int cases) {
  const support::ScratchFolder folder;
  std::string rig =
      "twin: unused\ngantry: {zero: [0, 0, 60], travel: {x: [-20, 4000], y: [0, 300], z: [0, 60]}, safe_height: "
      "24}\nterminals:\n";
  for (int i = 0; i < terminals; ++i) {
    rig += fmt::format("  t{}: {{model: {}, at: [{}, 258]}}\n", i,
                       support::source_path("config/models/dot-matrix.yaml").string(), 100 * i);
  }
  std::string suite =
      "cases:\n  - name: case ${n}\n    steps: [{log: x}]\n    terminals: {model: dot-matrix}\n    examples:\n";
  for (int i = 0; i < cases; ++i) suite += fmt::format("      - {{n: {}}}\n", i);
  return execution::make_plan({{folder.write("suite.yaml", suite)}, folder.write("rig.yaml", rig)});
}

double dispatch_cost(int terminals, int cases) {
  const auto plan = plan_for(terminals, cases);
  return microseconds_each(cases, [&] {
    execution::Dispatcher dispatcher(*plan, {}, {});
    std::deque<execution::Job> running;
    do {
      for (const auto& job : dispatcher.next_jobs(0)) running.push_back(job);
      if (running.empty()) break;
      dispatcher.finished(running.front(), {}, 0);
      running.pop_front();
    } while (true);
  });
}

// Every terminal is waiting at a prompt, which is the most work for the arbiter.
double turn_cost(int terminals) {
  constexpr int turns = 5000;
  planning::GantryArbiter arbiter;
  std::mt19937 random(1);
  double now = 0;
  const auto ask = [&](int lane) {
    const common::Vec3 place{100.0 * lane, random() % 2 == 0 ? 78.0 : 258.0, 12};
    arbiter.request({.lane = lane, .first = place, .last = place, .work = 1, .prompt_deadline = now + 27}, now);
  };
  for (int lane = 0; lane < terminals; ++lane) ask(lane);
  return microseconds_each(turns, [&] {
    for (int turn = 0; turn < turns; ++turn) ask(arbiter.decide(now += 2).granted.value());
  });
}

}  // namespace

int main() {
  fmt::print("{:>9} {:>12} {:>24} {:>24}\n", "terminals", "us a turn", "us a case, 100 queued", "us a case, 100,000");
  for (const int terminals : {3, 10, 30}) {
    fmt::print("{:>9} {:>12.1f} {:>24.1f} {:>24.1f}\n", terminals, turn_cost(terminals), dispatch_cost(terminals, 100),
               dispatch_cost(terminals, 100'000));
  }
}
