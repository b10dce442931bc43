#include <fmt/core.h>

#include "app/commands.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"
#include "lab/address.hpp"
#include "language/file_kind.hpp"
#include "language/library.hpp"
#include "twin/twin.hpp"

namespace app {
namespace {

// Any other kind of file can be checked by itself, before a suite uses it.
bool check_if_not_a_suite(const std::filesystem::path& file) {
  using language::FileKind;
  static const common::Regex cases("^cases:");  // Spares a large suite from being parsed twice.
  language::Diagnostics diagnostics;
  language::Node root;
  language::Diagnostics().attempt([&] {
    if (!cases.search(language::read_source(file)->text)) root = language::load_yaml(file, diagnostics);
  });
  const auto kind = language::kind_of(root);
  if (kind == FileKind::suite || kind == FileKind::unknown) return false;
  if (kind == FileKind::rig) {
    const auto rig = language::load_rig(file, diagnostics);
    if (diagnostics.empty() && rig.has_gantry) planning::check_reach(rig, diagnostics);
  }
  if (kind == FileKind::model) language::load_model(file, diagnostics);
  if (kind == FileKind::library) language::check_library(root, diagnostics);
  if (kind == FileKind::lab) lab::read_lab_file(file);
  if (kind == FileKind::twin_bench) twin::Twin(file, 0).counters();
  diagnostics.throw_if_any();
  fmt::print("{}: {}\n", common::printable(file.string()),
             kind == FileKind::twin_build ? "checked with the bench that names it" : "no mistakes");
  return true;
}

/// Whether there are suites besides.
bool check_all_but_suites(std::vector<std::filesystem::path>& paths) {
  std::erase_if(paths, [](const std::filesystem::path& path) {
    const auto files = language::yaml_files(path);
    return !files.empty() && std::ranges::count_if(files, check_if_not_a_suite) == std::ssize(files);
  });
  return !paths.empty();
}

std::map<std::string, execution::Selection> selections_by_rig(const execution::Selection& whole) {
  language::Diagnostics ignored;
  std::map<std::string, execution::Selection> parts;
  for (const auto& suite : language::load_suites(whole.paths, ignored)) {
    const std::string rig = suite->rig ? weakly_canonical(language::rig_file(*suite->rig)) : "";
    parts.try_emplace(rig, execution::Selection{.rig = rig, .variables = whole.variables})
        .first->second.paths.push_back(suite->where.file->path);
  }
  return ignored.empty() ? parts : decltype(parts){};
}

// One run has one rig, but a whole lab can be checked at once.
ExitStatus check_on_each_rig(const execution::Selection& selection, int64_t rounds, bool list) {
  const bool narrowed = !selection.rig.empty() || !selection.include_tags.empty() || !selection.exclude_tags.empty() ||
                        !selection.case_globs.empty();
  try {
    return check_suites(selection, rounds, list);
  } catch (const language::InputError&) {
    const auto parts = selections_by_rig(selection);
    if (narrowed || parts.size() - parts.count("") < 2) throw;
    for (const auto& part : parts) check_suites(part.second, rounds, list);
    fmt::print("These suites name different rigs, so they must be run apart.\n");
    return ExitStatus::ok;
  }
}

}  // namespace

ExitStatus check_suites(const execution::Selection& selection, int64_t rounds, bool list) {
  const auto plan = execution::make_plan(selection);
  if (plan->rig && plan->rig->twin_bench) twin::Twin(*plan->rig->twin_bench, 0).counters();
  size_t alone = 0;
  for (const auto& planned : plan->cases) {
    alone += planned.profile.runs_alone ? 1 : 0;
    if (!list) continue;
    std::vector<std::string> places;
    for (const auto& place : planned.placements)
      places.push_back(place.terminal != nullptr ? place.terminal->name : "no terminal");
    fmt::print("{}\n", common::printable(fmt::format("{}: {}  ({}{})", plan->secrets.mask(planned.suite->name),
                                                     planned.name, common::join(places, " or "),
                                                     planned.profile.runs_alone ? ", alone" : "")));
  }
  const auto runs = plan->cases.size() * rounds;
  const auto estimate = plan->estimate(rounds);
  fmt::print("No mistakes. {} case run{}, about {} ({:.0f} s){}.\n", runs, runs == 1 ? "" : "s",
             common::format_duration(estimate), estimate,
             plan->rig ? fmt::format(" on {}{}", common::printable(plan->rig->name),
                                     plan->rig->simulated ? " (simulated)" : "")
                       : "");
  if (alone > 0) {
    fmt::print("{} of them will run alone, since others' prompts could expire meanwhile.{}\n", alone * rounds,
               list ? "" : " --list shows which.");
  }
  return ExitStatus::ok;
}

Command check_command(CLI::App& program) {
  struct Options {
    execution::Selection selection;
    int64_t rounds = 1;
    bool list = false;
  };
  auto options = std::make_shared<Options>();
  auto* command = program.add_subcommand(
      "check", "Find mistakes in suites, rigs and models, and estimate a run; touches no device");
  add_selection_options(*command, options->selection);
  command->add_option("--repeat", options->rounds, "Estimate this many rounds")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000'000).description(""));
  command->add_flag("--list", options->list, "List what would run");
  return {command, [options] {
            if (!check_all_but_suites(options->selection.paths)) return ExitStatus::ok;
            return check_on_each_rig(options->selection, options->rounds, options->list);
          }};
}

}  // namespace app
