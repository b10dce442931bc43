#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_set>

#include "execution/case_source.hpp"

namespace execution {

/// The cases still to run, round after round. Rounds are laid out only as they come near, so its size and cost do not
/// grow with their number. A case's id is its round times the plan's size, plus its place in the plan.
class CaseQueue : public CaseSource {
 public:
  /// Without `rounds` it is endless.
  CaseQueue(const RunPlan& plan, std::optional<int64_t> rounds, std::optional<uint64_t> shuffle_seed,
            std::unordered_set<int64_t> finished);

  std::optional<int64_t> take(int lane, const Chooser& choose) override;
  void finish(int64_t id) override;
  void put_back(int64_t id) override;
  bool may_have_work(int lane, const Chooser& choose) const override;
  std::vector<int64_t> remove_if(const std::function<bool(int64_t)>& doomed, bool all_rounds) override;
  bool endless() const override { return endless_; }
  int64_t laid_out() const override { return next_batch_; }

 private:
  /// Neighbouring cases of one suite that may run in any order. A `stop_on_failure` case is a segment of its own.
  struct Segment {
    size_t begin = 0;
    size_t end = 0;
    bool barrier = false;
    std::map<size_t, size_t> first_cases;  // By set of lanes.
  };
  /// A segment in one round, with a queue for each set of lanes.
  struct Batch {
    std::map<size_t, std::deque<int64_t>> queues;
    int running = 0;
  };

  bool lay_out_batch(bool beyond_window);
  bool behind_barrier(int64_t batch) const;
  int64_t batch_of(int64_t id) const;
  void drop_if_done(int64_t batch);

  const RunPlan& plan_;
  std::optional<uint64_t> shuffle_seed_;
  std::unordered_set<int64_t> finished_;
  std::vector<Segment> segments_;
  std::vector<size_t> segment_of_case_;
  std::vector<std::vector<int>> lane_sets_;  // The smallest first: a lane does what only it can before anything else.
  std::vector<size_t> lane_set_of_case_;
  std::map<int64_t, Batch> batches_;
  int64_t next_batch_ = 0;
  int64_t last_batch_ = 0;
  bool endless_ = false;
};

}  // namespace execution
