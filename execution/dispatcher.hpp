#pragma once

#include <unordered_set>

#include "execution/case_source.hpp"
#include "execution/job.hpp"

namespace execution {

struct RunLimits {
  std::optional<int64_t> rounds = 1;    // None: until `start_until`.
  Seconds start_until = common::never;  // No case starts after this...
  Seconds finish_by = common::never;    // ...nor one that is not expected to end before this.
  std::optional<int64_t> most_failures;
  std::optional<uint64_t> shuffle_seed;
  int retries = 0;
};

/// What is known when a run begins, or begins again.
struct StartingState {
  std::unordered_set<int64_t> finished;
  std::vector<int64_t> unsuccessful;  // Those of them that failed or had an error.
  std::map<int64_t, int> attempts;    // For cases that were cut off in a retry.
  std::map<int, int> pin_attempts;    // By lane.
  std::set<int> lanes_to_recover;
  bool cards_may_be_in = false;
  int64_t next_teardown_id = first_suite_teardown_id;
};

/// Decides which job each lane does next.
class Dispatcher {
 public:
  /// Without a `source`, it queues the plan's cases itself.
  Dispatcher(const RunPlan& plan, RunLimits limits, StartingState state, std::shared_ptr<CaseSource> source = nullptr);

  /// Jobs for the lanes that are free. Call after every change.
  std::vector<Job> next_jobs(Seconds now);
  void finished(const Job& job, const JobResult& result, Seconds now);

  /// Only cards are still taken out. Cases that have not run get no result, and remain for --resume.
  void interrupt();
  /// While paused no case starts. Those under way finish, and their terminals are recovered, so no prompt is left.
  void set_paused(bool paused) { paused_ = paused; }
  bool paused() const { return paused_; }
  /// Cases under way end as usual, and no other begins.
  void stop(const std::string& reason, Seconds now);
  /// For a case whose earlier attempts were made elsewhere.
  void begin_at_attempt(int64_t id, int attempt) { first_attempts_[id] = attempt; }
  /// Nothing that needs the gantry can run any more.
  void withdraw_all(const std::string& reason, Seconds now);

  /// Results of cases that will not run, and what the run log should say.
  std::vector<reports::CaseRecord> take_records() { return std::exchange(records_, {}); }
  std::vector<reports::RigEvent> take_events() { return std::exchange(events_, {}); }
  int pin_attempts(int lane) const { return lanes_[lane].pin_attempts; }
  /// Valid after `next_jobs`.
  bool done() const;

 private:
  struct LaneState {
    bool busy = false;
    bool held_by_pause = false;
    DeviceSet devices;  // Those of the job under way.
    bool needs_recovery = false;
    bool needs_card_out = false;
    bool card_may_be_in = false;
    int pin_attempts = 0;
    const language::Suite* suite = nullptr;  // Whose setup has run here, and whose teardown has not.
    std::optional<Job> next_case;            // Taken from the queue, and waiting for its moment.
    std::optional<std::string> withdrawn;
    std::map<const language::Suite*, std::string> failed_setups;
  };

  std::optional<Job> next_job(int lane, Seconds now);
  void take_case(int lane, Seconds now);
  Liking liking(int lane, const PlannedCase& planned) const;
  bool can_run(int lane, const PlannedCase& planned) const;
  bool may_start(int lane) const;
  bool are_free(const DeviceSet& devices) const;
  /// Device lanes have nothing to do with the gantry, so a case that runs alone does not hold them up.
  bool held_up(int lane) const { return alone_ && lane <= plan_.plain_lane(); }
  void finish_case(const Job& job, const JobResult& result);
  void note_unsuccessful(int64_t id);
  void withdraw(int lane, const std::string& reason, Seconds now);
  std::optional<reports::CaseRecord> verdict_without_running(int64_t id, Seconds now) const;
  /// Tells whether anything changed.
  bool drop_cases_that_cannot_run(Seconds now, bool all_rounds);

  const RunPlan& plan_;
  RunLimits limits_;
  std::shared_ptr<CaseSource> queue_;
  std::vector<LaneState> lanes_;
  std::map<int64_t, int> first_attempts_;
  std::map<std::pair<int64_t, const language::Suite*>, int64_t> stopped_suites_;  // By round: the case that failed.
  std::optional<int> alone_;  // The lane whose case runs alone, or waits to.
  std::optional<std::string> stopped_;
  bool interrupted_ = false;
  bool paused_ = false;
  int64_t failures_ = 0;
  int64_t setbacks_ = 0;  // Counts all that can doom a queued case, so that the queue is searched only after one.
  std::pair<int64_t, int64_t> last_reviewed_;
  Seconds margin_to_finish_;
  int64_t suite_teardown_id_;
  std::vector<reports::CaseRecord> records_;
  std::vector<reports::RigEvent> events_;
};

}  // namespace execution
