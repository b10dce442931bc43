#pragma once

#include <functional>

#include "lab/lab_queue.hpp"
#include "reports/journal.hpp"

namespace lab {

/// Which node holds which case, so that none is lost, run twice or counted twice, whatever becomes of the nodes.
///
/// A case may press, feed or send only after its claim is durable here. So a lost node's unclaimed cases can move, and
/// its claimed ones wait for its results, or become errors of unknown outcome until those come.
class CaseBook {
 public:
  /// Takes up where the journal ends. `stored` is told of each result, and whether it replaces a presumed error.
  CaseBook(reports::Journal& journal, LabQueue& queue, std::function<void(const reports::CaseRecord&, bool)> stored);

  /// Returns the number of its next attempt.
  int grant(const std::string& node, int64_t id);
  /// These two are false if the node does not hold the case.
  bool begin(const reports::CaseRecord& record);
  bool claim(const std::string& node, int64_t id);
  void abandon(const std::string& node, int64_t id);
  void end(const std::string& node, int64_t id);

  /// Whether a node's result counts: not if it has come before, nor if the case has moved.
  bool counts(const reports::CaseRecord& record) const;
  void store(const reports::CaseRecord& record);
  /// Results for cases that were dropped from the queue. A retry that cannot run leaves the result that it had.
  void store_unrun(std::vector<reports::CaseRecord> records);

  /// Moves the node's cases that can safely run elsewhere.
  void node_lost(const std::string& node);
  /// Nothing more is expected of the cases that it holds.
  void settle_all(const std::string& node);

  bool empty() const { return held_.empty(); }
  std::vector<std::string> holders() const;
  /// The terminals, by their names in the lab, on which a case was cut short.
  const std::set<std::string>& terminals_to_recover(const std::string& node) { return unclean_[node]; }
  void note_recovered(const std::string& node) { unclean_.erase(node); }
  int64_t held() const { return std::ssize(held_); }
  int64_t finished() const { return finished_; }
  int64_t failures() const { return failures_; }

 private:
  struct Held {
    std::string node;
    int attempt = 1;                          // The first without a result.
    std::optional<reports::CaseRecord> open;  // That attempt, if it has begun.
    bool claimed = false;
    std::optional<bool> passed;  // Of the attempt before it, if that was made on this node.
  };

  Held* held_by(const std::string& node, int64_t id);
  void hold(int64_t id, Held held);
  bool must_wait(int64_t id, const Held& held) const;
  void settle(int64_t id);
  void finish(int64_t id, bool passed);
  std::vector<int64_t> ids_held_by(const std::string& node) const;

  reports::Journal& journal_;
  LabQueue& queue_;
  std::function<void(const reports::CaseRecord&, bool)> stored_;
  std::map<int64_t, Held> held_;
  std::map<std::string, int> counts_by_node_;
  std::map<int64_t, int> next_attempts_;                     // Of queued cases, where it is not 1.
  std::map<int64_t, std::pair<std::string, int>> presumed_;  // The node and the attempt.
  std::set<int64_t> teardowns_;
  std::map<std::string, std::set<std::string>> unclean_;
  int64_t finished_ = 0;
  int64_t failures_ = 0;
};

}  // namespace lab
