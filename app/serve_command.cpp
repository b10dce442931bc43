#include <fmt/core.h>

#include <thread>

#include "app/signals.hpp"
#include "app/watch.hpp"
#include "common/text.hpp"
#include "dashboard/dashboard.hpp"

namespace app {
namespace {

/// Shows one run on the dashboard, and lets that steer it.
class DashboardWatch : public Watch, private actors::RunObserver {
 public:
  DashboardWatch(dashboard::Dashboard& dashboard, double speed) : dashboard_(dashboard), speed_(speed) {}

  actors::RunObserver& begin(const Beginning& run, actors::RunObserver& console) override {
    board_ = std::make_shared<dashboard::RunBoard>(run.plan, run.limits.rounds, run.finished);
    observers_ = {&console, board_.get()};
    dashboard_.view().show(run.plan.rig ? &*run.plan.rig : nullptr, run.plan.secrets);
    dashboard_.view().clock().follow(run.start_time);
    dashboard_.begin(board_, run.out);
    return *this;
  }

  void attach(actors::RunSetup& setup) override {
    setup.paused = [this] { return paused(); };
    setup.interrupted = [this] { return interrupted(); };
    dashboard_.view().attach(setup, speed_);
  }

  bool paused() const override { return dashboard_.paused(); }
  bool interrupted() const override { return app::interrupted() || dashboard_.stopped(); }

 private:
  void case_began(const reports::CaseRecord& record, common::Seconds now) override {
    for (auto* observer : observers_) observer->case_began(record, now);
    dashboard_.view().clock().follow(now);
  }
  void step_began(const std::string& terminal, const std::string& text, common::Seconds now) override {
    for (auto* observer : observers_) observer->step_began(terminal, text, now);
    dashboard_.view().clock().follow(now);
  }
  void case_finished(const reports::CaseRecord& record, common::Seconds now) override {
    for (auto* observer : observers_) observer->case_finished(record, now);
    dashboard_.view().clock().follow(now);
  }
  void rig_event(const reports::RigEvent& event) override {
    for (auto* observer : observers_) observer->rig_event(event);
  }
  void lab_progressed(const actors::LabProgress& progress) override {
    for (auto* observer : observers_) observer->lab_progressed(progress);
  }
  void nodes_changed(const std::vector<actors::NodeStatus>& nodes) override {
    for (auto* observer : observers_) observer->nodes_changed(nodes);
  }

  dashboard::Dashboard& dashboard_;
  double speed_;
  std::shared_ptr<dashboard::RunBoard> board_;
  std::array<actors::RunObserver*, 2> observers_{};
};

// Each is checked alone, since suites for different rigs cannot share a run.
std::vector<dashboard::Startable> startable_suites(const execution::Selection& selection) {
  language::Diagnostics diagnostics;
  const auto suites = language::load_suites(selection.paths, diagnostics);
  diagnostics.throw_if_any();
  std::vector<dashboard::Startable> startable;
  for (const auto& suite : suites) {
    if (suite->cases.empty()) continue;
    auto alone = selection;
    alone.paths = {suite->where.file->path};
    const auto plan = execution::make_plan(alone);
    startable.push_back({plan->secrets.mask(suite->name), alone.paths[0], std::ssize(plan->cases)});
  }
  if (startable.empty() && !selection.paths.empty()) throw language::InputError("there is no case in the given files");
  return startable;
}

ExitStatus serve(const RunOptions& options) {
  constexpr std::chrono::milliseconds idle_poll{100};
  dashboard::Dashboard dashboard(startable_suites(options.selection));
  dashboard.past_runs().look_in(options.results);
  catch_signals();
  const auto site = options.site.open("Dashboard", dashboard.routes());
  while (!interrupted()) {
    const auto order = dashboard.take_order();
    if (!order) {
      std::this_thread::sleep_for(idle_poll);
      continue;
    }
    auto run = options;
    run.selection.paths = order->files;
    run.repeat = order->rounds;
    try {
      DashboardWatch watch(dashboard, options.site.speed);
      const auto status = perform_run(run, &watch);
      dashboard.end();
      if (interrupted()) return status;
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "{}\n", common::printable(error.what()));
      dashboard.end(error.what());
    }
  }
  return ExitStatus::ok;
}

}  // namespace

ExitStatus perform_watched_run(const RunOptions& options) {
  dashboard::Dashboard dashboard;
  const auto site = options.site.open("Dashboard", dashboard.routes());
  DashboardWatch watch(dashboard, options.site.speed);
  const auto status = perform_run(options, &watch);
  dashboard.end();
  site->linger();
  return status;
}

Command serve_command(CLI::App& program) {
  auto options = std::make_shared<RunOptions>();
  auto* command = program.add_subcommand("serve", "Serve the dashboard: past runs, and suites to start and watch");
  command->add_option("suites", options->selection.paths, "Suite files that the page may run, or folders of them")
      ->type_name("FILE_OR_DIR");
  command->add_option("--rig", options->selection.rig, "The rig file, or 'twin' for the simulated one")
      ->type_name("FILE");
  command->add_option("--results", options->results, "The folder that holds the runs")
      ->type_name("DIR")
      ->capture_default_str();
  options->site.listen = "127.0.0.1:8470";
  options->site.add_to(*command);
  return {command, [options] { return serve(*options); }};
}

}  // namespace app
