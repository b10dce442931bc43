#pragma once

#include <chrono>
#include <map>

#include "actors/run.hpp"

namespace app {

using common::Seconds;

/// What is known of a run as it begins.
struct RunOutline {
  std::string where;
  bool simulated = false;
  bool virtual_clock = false;
  std::vector<std::string> terminals;
  std::optional<int64_t> total;
  Seconds estimate = common::never;
  double work = 0;  // Of all its cases, in the units of `work_of`.
  std::function<double(int64_t id)> work_of;
};

RunOutline outline_of(const execution::RunPlan& plan, const execution::RunLimits& limits);

/// Shows a run as it goes: a line for each result and, on a terminal, a live row for each lane below them.
class Console : public actors::RunObserver {
 public:
  /// `finished` is how many cases an earlier run already ended, and `start` the rig time at which this one begins.
  Console(RunOutline outline, const execution::RunLimits& limits, int64_t finished, Seconds start);

  void case_began(const reports::CaseRecord& record, Seconds now) override;
  void step_began(const std::string& terminal, const std::string& text, Seconds now) override;
  void case_finished(const reports::CaseRecord& record, Seconds now) override;
  void rig_event(const reports::RigEvent& event) override;
  void lab_progressed(const actors::LabProgress& progress) override;
  void nodes_changed(const std::vector<actors::NodeStatus>& nodes) override;

  /// Takes the live rows away and prints a line.
  void print(const std::string& line);

 private:
  struct Row {
    std::string name;
    std::string step;
  };

  void draw_rows(Seconds now);
  Seconds remaining(Seconds now) const;
  std::string coloured(const std::string& text, reports::Verdict verdict) const;

  RunOutline outline_;
  Seconds estimate_;  // Of what was left at the start.
  Seconds start_;
  Seconds end_;
  int64_t finished_;
  double work_total_ = 0;  // Of what was left at the start.
  double work_done_ = 0;
  bool live_;
  std::map<std::string, Row> rows_;  // By terminal.
  size_t name_width_ = 1;
  int rows_drawn_ = 0;
  std::chrono::steady_clock::time_point drawn_;
};

}  // namespace app
