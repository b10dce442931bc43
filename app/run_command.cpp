#include "app/lab_run.hpp"
#include "app/resume.hpp"
#include "app/rig_use.hpp"
#include "app/run_results.hpp"
#include "app/signals.hpp"
#include "app/watch.hpp"

namespace app {
namespace {

reports::RunInfo info_of(const execution::RunPlan& plan, const RunOptions& options) {
  const bool virtual_clock = plan.rig && plan.rig->twin_bench;
  reports::RunInfo info{.fingerprint = fingerprint(plan, options.limits(0))};
  if (virtual_clock || options.shuffle) info.seed = options.seed;
  if (!virtual_clock) info.started_unix_s = std::time(nullptr);
  if (!plan.rig) return info;
  info.rig = plan.rig->name;
  info.simulated = plan.rig->simulated;
  for (const auto& terminal : plan.rig->terminals)
    info.terminals.push_back({terminal.name, terminal.model->name, terminal.software});
  return info;
}

ExitStatus run_on_one_rig(RunOptions& options, Watch* watch) {
  const auto plan = execution::make_plan(options.selection);
  const auto takes_time = [](const execution::PlannedCase& planned) { return planned.profile.total_time > 0; };
  if (!options.limits(0).rounds && plan->rig && plan->rig->twin_bench && std::ranges::none_of(plan->cases, takes_time))
    throw language::InputError("--for would never end: these cases take no time on the twin's clock; use --repeat");
  RigUse rig(plan->rig, options.seed, options.faults, options.confirm_origin);
  RunResults results(options);
  execution::StartingState state;
  if (results.journal() != nullptr) {
    state = resume_run(*results.journal(), *plan, options.limits(0));
  } else {
    results.create(info_of(*plan, options), *plan);
  }
  const auto earlier = results.journal()->status();
  const auto limits = options.limits(earlier.rig_seconds);
  auto& console = results.open_console(outline_of(*plan, limits), limits, std::ssize(state.finished));
  auto& observer = watch != nullptr
                       ? watch->begin({*plan, limits, state.finished, earlier.rig_seconds, options.out}, console)
                       : console;
  auto setup = rig.setup(*plan, observer, std::move(state), earlier.twin);
  setup.journal = results.journal();
  setup.limits = limits;
  setup.workers = options.workers;
  setup.start_time = earlier.rig_seconds;
  if (watch != nullptr) watch->attach(setup);
  return results.conclude(rig.run(setup));
}

}  // namespace

ExitStatus perform_run(RunOptions options, Watch* watch) {
  if (!options.rerun_failed.empty()) options.selection.only_keys = unsuccessful_keys(options.rerun_failed);
  if (options.list) return check_suites(options.selection, options.repeat.value_or(1), true);
  catch_signals();
  return options.lab.given() ? run_on_nodes(options, watch) : run_on_one_rig(options, watch);
}

Command run_command(CLI::App& program) {
  auto options = std::make_shared<RunOptions>();
  auto* command = program.add_subcommand("run", "Run suites");
  options->add_to(*command);
  return {command,
          [options] { return options->watch ? perform_watched_run(*options) : perform_run(*options, nullptr); }};
}

}  // namespace app
