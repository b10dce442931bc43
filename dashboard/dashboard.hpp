#pragma once

#include "dashboard/past_runs.hpp"
#include "dashboard/rig_view.hpp"
#include "dashboard/run_board.hpp"

namespace dashboard {

/// A suite that the page may start.
struct Startable {
  std::string name;
  std::filesystem::path file;
  int64_t cases = 0;
};

struct RunOrder {
  std::vector<std::filesystem::path> files;
  int64_t rounds = 1;
};

/// What the dashboard shows and is told, over one run after another. Any thread may call it.
class Dashboard {
 public:
  explicit Dashboard(std::vector<Startable> suites = {}) : suites_(std::move(suites)) {}

  Routes routes();
  RigView& view() { return view_; }
  PastRuns& past_runs() { return past_runs_; }

  /// The run that the page has asked for. It counts as starting until `begin` or `end`.
  std::optional<RunOrder> take_order();
  void begin(std::shared_ptr<RunBoard> board, const std::filesystem::path& folder);
  /// `problem` says why there was no run, if there was none.
  void end(const std::string& problem = "");

  bool paused() const { return paused_; }
  bool stopped() const { return stopped_; }

 private:
  enum class Phase { idle, starting, running, ended };

  void start(const Json& command);
  void steer(std::atomic<bool>& flag, bool value);
  std::string state() const;
  Json to_json() const;
  std::string metrics();

  const std::vector<Startable> suites_;
  RigView view_;
  PastRuns past_runs_;
  std::atomic<bool> paused_ = false;
  std::atomic<bool> stopped_ = false;
  mutable std::mutex mutex_;
  Phase phase_ = Phase::idle;
  std::optional<RunOrder> order_;
  std::shared_ptr<RunBoard> board_;
  std::filesystem::path folder_;
  std::string problem_;
};

}  // namespace dashboard
