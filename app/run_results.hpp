#pragma once

#include "app/console.hpp"
#include "app/notifier.hpp"
#include "app/run_options.hpp"

namespace app {

/// Where a run's results go, on one rig or many: the journal, the console, the reports and notifications.
class RunResults {
 public:
  /// Opens the journal of a run that is resumed. This and `create` throw language::InputError.
  explicit RunResults(RunOptions& options);

  /// Null until `create`, unless the run is resumed.
  reports::Journal* journal() { return journal_ ? &*journal_ : nullptr; }
  /// Adds the plan's cases to `info`, and chooses the folder if the user has not.
  void create(reports::RunInfo info, const execution::RunPlan& plan);
  actors::RunObserver& open_console(RunOutline outline, const execution::RunLimits& limits, int64_t finished);
  ExitStatus conclude(const actors::RunEnd& end);

 private:
  RunOptions& options_;
  std::optional<reports::Journal> journal_;
  std::unique_ptr<Console> console_;
};

}  // namespace app
