#pragma once

#include <array>
#include <deque>
#include <mutex>
#include <set>

#include "actors/run.hpp"
#include "reports/json.hpp"

namespace dashboard {

using common::Seconds;

/// One run as it goes: each terminal's step, the queue, the results so far and the nodes. It keeps nothing that points
/// into the plan, and can be read on any thread.
class RunBoard : public actors::RunObserver {
 public:
  /// `finished` are the cases that ended before a resume.
  RunBoard(const execution::RunPlan& plan, std::optional<int64_t> rounds, std::unordered_set<int64_t> finished);

  void case_began(const reports::CaseRecord& record, Seconds now) override;
  void step_began(const std::string& terminal, const std::string& text, Seconds now) override;
  void case_finished(const reports::CaseRecord& record, Seconds now) override;
  void rig_event(const reports::RigEvent& event) override;
  void lab_progressed(const actors::LabProgress& progress) override;
  void nodes_changed(const std::vector<actors::NodeStatus>& nodes) override;

  bool cases_under_way() const;
  reports::Json to_json() const;
  /// In Prometheus's text format.
  std::string metrics() const;

 private:
  struct Row {
    std::string terminal;
    std::string model;
    std::string name;  // Of its case; empty while it has none.
    std::string step;
    Seconds step_began = 0;
    bool withdrawn = false;
  };
  struct Queued {
    std::string name;
    std::string terminal;  // If only one can run it.
  };
  struct Attempts {
    std::array<int64_t, 4> count{};  // By verdict.
    Seconds seconds = 0;
  };

  Row& row_of(const std::string& terminal);
  void note_taken(int64_t id);
  std::optional<int64_t> queued() const;
  reports::Json next_in_queue() const;

  mutable std::mutex mutex_;
  std::string title_;
  std::string rig_;
  bool simulated_ = false;
  std::vector<Queued> round_;
  std::optional<int64_t> total_;
  int64_t earlier_;
  int64_t first_untaken_ = 0;
  std::unordered_set<int64_t> taken_;  // Those after `first_untaken_`.
  int64_t taken_count_;
  std::set<int64_t> under_way_;
  std::vector<Row> rows_;
  std::array<int64_t, 4> verdicts_{};                   // Of each case's last attempt.
  std::map<int64_t, reports::Verdict> may_be_retried_;  // By id.
  std::map<std::string, Attempts> attempts_;            // By terminal.
  std::array<int64_t, 5> event_counts_{};               // By kind.
  std::deque<reports::Json> results_;
  std::deque<reports::Json> troubles_;  // The results that did not pass, which a night of passes must not push out.
  std::deque<reports::Json> events_;
  std::vector<actors::NodeStatus> nodes_;
  std::optional<actors::LabProgress> lab_;  // In a lab the coordinator knows the queue.
};

}  // namespace dashboard
