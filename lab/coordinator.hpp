#pragma once

#include "execution/dispatcher.hpp"
#include "lab/case_book.hpp"
#include "lab/roster.hpp"

namespace lab {

/// Told of a lab's run. Terminals have their names in the lab.
class Audience {
 public:
  virtual ~Audience() = default;
  /// Comes first. Makes the journal, unless the run is resumed, and returns it.
  virtual reports::Journal& begin() = 0;
  /// After `begin`, and whenever a node comes or goes.
  virtual void nodes_changed() = 0;
  /// Every second.
  virtual void progressed() = 0;
  virtual void case_began(const reports::CaseRecord& record, Seconds now) = 0;
  virtual void step_began(const std::string& terminal, const std::string& text, Seconds now) = 0;
  virtual void case_finished(const reports::CaseRecord& record, Seconds now) = 0;
  virtual void rig_event(const reports::RigEvent& event) = 0;
};

struct LabRun {
  const execution::RunPlan& catalogue;  // The plan that the suites give with no rig.
  execution::RunLimits limits;
  Lease lease;  // What all nodes get.
  Seconds patience = 30;
  reports::Journal* resumed = nullptr;
};

/// Leads one run on many nodes. It takes what the network hears and the wall clock, and gives what to send.
/// Any call may throw what keeps the run from beginning or its results from being stored.
class Coordinator {
 public:
  Coordinator(LabRun run, Audience& audience);

  Roster& roster() { return roster_; }
  LabQueue& queue() { return queue_; }
  /// Before a resume. Any that are handed over since are still to be shown.
  int64_t finished_earlier() const { return finished_earlier_; }
  int64_t cases_taken() const { return book_->finished() + book_->held(); }
  const std::string& run_id() const { return run_.lease.run; }
  /// An empty address stands for this computer. Null if the address is known already.
  Member* add(const std::string& address);
  bool should_call(const Member& member) const;

  /// In this order, as a node joins. After `described`, its state tells whether to go on to the hand-over.
  void described(Member& member, NodeInfo info);
  void handed_over(Member& member, const Kept& kept) { take_kept(member, kept); }
  std::optional<Lease> lease(Member& member);
  void heard(News news);
  void lost(Member& member, Trouble trouble);

  void set_paused(bool paused) { paused_ = paused; }
  /// As for Ctrl-C.
  void interrupt();
  /// Decides what follows from the above, and leaves it in the members' `unsent`. `wall` counts from the first call.
  void advance(Seconds wall);
  bool done() const { return phase_ == Phase::done; }
  bool begun() const { return audience_told_; }
  bool interrupted() const { return interrupted_; }

 private:
  enum class Phase { gathering, running, ending, done };

  // coordinator.cpp: nodes come and go.
  void open_book();
  void begin();
  void note_joined(Member& member);
  void retire_lanes(Member& member);
  void take_progress(Member& member, News& news);
  void set_to_work(Member& member);
  void take_offer(Member& member, Offer offer);
  void take_farewell(Member& member, const Farewell& farewell);
  void take_kept(Member& member, const Kept& kept);
  void take_wishes(Member& member, const execution::Wishes& wishes);
  void give_up_on_the_lost();
  void end(execution::Orders::Course course);
  static execution::Orders& orders_for(Member& member);
  void report(const reports::RigEvent& event);
  void show(std::function<void()> notice);
  void show_nodes();
  void note_status();

  // allotting.cpp: which lane gets which case, and when the run is over.
  void allot();
  void serve(Member& member, int lane_number);
  void keep_clocks_in_step();
  Seconds time_of(const Member& member) const;
  Seconds now() const;
  void stop(const std::string& reason);
  reports::CaseRecord record_of(const LabQueue::Dropped& dropped) const;
  bool record_dropped();
  bool covers_each_terminal() const;
  void record_absentees();
  bool has_work_for(const Member& member);
  bool awaits_newcomer() const;
  bool is_over();

  LabRun run_;
  Audience& audience_;
  Roster roster_;
  LabQueue queue_;
  reports::Journal* journal_;
  std::optional<CaseBook> book_;
  std::vector<std::pair<std::string, execution::Setback>> setbacks_;  // With their nodes.
  Phase phase_ = Phase::gathering;
  size_t terminals_stored_ = 0;
  int64_t finished_earlier_ = 0;
  std::vector<std::function<void()>> unshown_;
  bool audience_told_ = false;
  reports::RunStatus status_;
  Seconds wall_ = 0;
  Seconds progress_shown_ = 0;
  Seconds wall_at_phase_ = 0;  // When it began.
  Seconds rig_time_at_wall_zero_ = 0;
  Seconds slowest_virtual_clock_ = 0;
  std::optional<std::string> stopped_;
  bool paused_ = false;
  bool interrupted_ = false;
};

/// Ids for a lease's failed suite teardowns begin here.
int64_t first_teardown_id(int64_t lease);
int64_t new_lease_number();

}  // namespace lab
