#include <fmt/core.h>

#include "app/commands.hpp"
#include "common/text.hpp"
#include "twin/twin.hpp"

namespace app {
namespace {

struct CheckOptions {
  execution::Selection selection;
  int64_t rounds = 1;
  bool list = false;
};

// A rig or a model can be checked by itself, before any suite uses it.
bool check_if_not_a_suite(const std::filesystem::path& file) {
  language::Diagnostics diagnostics;
  language::Node root;
  if (!language::Diagnostics().attempt([&] { root = language::load_yaml(file, diagnostics); })) return false;
  if (root.find("gantry") != nullptr || root.find("devices") != nullptr) {
    const auto rig = language::load_rig(file, diagnostics);
    if (diagnostics.empty() && rig.has_gantry) planning::check_reach(rig, diagnostics);
  } else if (root.find("keys") != nullptr || root.find("touch") != nullptr) {
    language::load_model(file, diagnostics);
  } else {
    return false;
  }
  diagnostics.throw_if_any();
  fmt::print("{}: no mistakes\n", file.string());
  return true;
}

ExitStatus check(CheckOptions options) {
  std::erase_if(options.selection.paths, check_if_not_a_suite);
  if (options.selection.paths.empty()) return ExitStatus::ok;
  const auto plan = execution::make_plan(options.selection);
  if (plan->rig && plan->rig->twin_bench) twin::Twin(*plan->rig->twin_bench, 0).counters();
  size_t alone = 0;
  for (const auto& planned : plan->cases) {
    alone += planned.profile.runs_alone ? 1 : 0;
    if (!options.list) continue;
    std::vector<std::string> places;
    for (const auto& place : planned.placements)
      places.push_back(place.terminal != nullptr ? place.terminal->name : "no terminal");
    fmt::print("{}\n", common::printable(fmt::format("{}: {}  ({}{})", plan->secrets.mask(planned.suite->name),
                                                     planned.name, common::join(places, " or "),
                                                     planned.profile.runs_alone ? ", alone" : "")));
  }
  const auto runs = plan->cases.size() * options.rounds;
  const auto estimate = plan->estimate(options.rounds);
  fmt::print("No mistakes. {} case run{}, about {} ({:.0f} s){}.\n", runs, runs == 1 ? "" : "s",
             common::format_duration(estimate), estimate,
             plan->rig ? fmt::format(" on {}{}", common::printable(plan->rig->name),
                                     plan->rig->simulated ? " (simulated)" : "")
                       : "");
  if (alone > 0)
    fmt::print("{} of them will run alone, since others' prompts could expire meanwhile. --list shows which.\n",
               alone * options.rounds);
  return ExitStatus::ok;
}

}  // namespace

Command check_command(CLI::App& program) {
  auto options = std::make_shared<CheckOptions>();
  auto* command = program.add_subcommand(
      "check", "Find mistakes in suites, rigs and models, and estimate a run; touches no device");
  add_selection_options(*command, options->selection);
  command->add_option("--repeat", options->rounds, "Estimate this many rounds")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000'000));
  command->add_flag("--list", options->list, "List what would run");
  return {command, [options] { return check(*options); }};
}

}  // namespace app
