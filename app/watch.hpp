#pragma once

#include <unordered_set>

#include "actors/run.hpp"
#include "app/run_options.hpp"

namespace app {

/// Follows and steers a run from outside, as the dashboard does.
class Watch {
 public:
  struct Beginning {
    const execution::RunPlan& plan;
    const execution::RunLimits& limits;
    const std::unordered_set<int64_t>& finished;  // Before a resume.
    common::Seconds start_time;
    const std::filesystem::path& out;
  };

  virtual ~Watch() = default;

  /// The observer to give the run. It tells `console` everything too.
  virtual actors::RunObserver& begin(const Beginning& run, actors::RunObserver& console) = 0;
  /// For a run on this computer's rig: shows its gantry and cameras, paces a virtual clock, and sets the next two.
  virtual void attach(actors::RunSetup& setup) = 0;
  virtual bool paused() const = 0;
  /// By Ctrl-C, or by the watcher.
  virtual bool interrupted() const = 0;
};

/// `watch` may be null. Throws language::InputError.
ExitStatus perform_run(RunOptions options, Watch* watch);
/// With a dashboard for as long as it lasts.
ExitStatus perform_watched_run(const RunOptions& options);

}  // namespace app
