#pragma once

#include <map>
#include <memory>
#include <unordered_set>

#include "execution/case_source.hpp"
#include "lab/protocol.hpp"

namespace lab {

/// The cases of a lab's run that no lane has taken, round after round, for lanes that come and go.
///
/// An id is `(round * entries + entry) * ids_per_entry + slot`. Slot 0 runs on any lane that fits; each other slot is
/// one terminal's. Every lane walks through the rounds by itself, so a lane that joins late finds its own cases.
class LabQueue {
 public:
  struct Entry {
    const execution::PlannedCase* planned = nullptr;  // Null if it is not selected.
    int suite = 0;
  };
  struct Choice {
    std::optional<int64_t> id;
    bool later = false;  // There is a case, but it must wait for others.
  };
  /// A case that will not run.
  struct Dropped {
    int64_t id = 0;
    std::optional<int64_t> stopped_by;  // The `stop_on_failure` case that did not pass. Else no lane can run it.
  };

  /// Without `rounds` it is endless.
  LabQueue(std::vector<Entry> entries, std::optional<int64_t> rounds, std::optional<uint64_t> shuffle_seed);

  /// Returns the number of the offer's first lane; the others follow it.
  int add_lanes(const Offer& offer);
  /// A lane that is away gets nothing and holds nobody up, but its cases wait for it.
  void set_away(int lane, bool away) { lanes_[lane].away = away; }
  /// The lane will not run this suite any more, or any if it is -1.
  void bar(int lane, int suite);
  void set_pin_attempts(int lane, int attempts) { lanes_[lane].card.attempts = attempts; }

  /// Call before a series of `choose`: in an endless run no lane gets far ahead of the slowest.
  void find_slowest();
  Choice choose(int lane_number);
  void take(int64_t id);
  void put_back(int64_t id);
  void finish(int64_t id, bool passed);
  bool is_queued(int64_t id) const;

  /// Takes out the cases that no lane can run, so far as they hold others up; or, `to_the_end`, all of them.
  void drop_orphans(bool to_the_end);
  /// Takes out all that is left of a run that has an end.
  void drop_all();
  std::vector<Dropped> take_dropped() { return std::exchange(dropped_, {}); }

  const execution::PlannedCase& case_of(int64_t id) const { return *entries_[entry_of(id)].planned; }
  int suite_of(int64_t id) const { return entries_[entry_of(id)].suite; }
  bool is_offered(int64_t entry) const { return facts_[entry].offered; }
  Seconds length_of(int64_t id) const { return facts_[entry_of(id)].total_time; }
  int64_t cases_per_round() const;
  /// About the next to be taken.
  std::vector<int64_t> upcoming(size_t most);
  int64_t round_of(int64_t id) const { return id / execution::LabPart::ids_per_entry / std::ssize(entries_); }
  static int slot_of(int64_t id) { return static_cast<int>(id % execution::LabPart::ids_per_entry); }
  int64_t entry_of(int64_t id) const { return id / execution::LabPart::ids_per_entry % std::ssize(entries_); }

 private:
  using Order = std::shared_ptr<const std::vector<int>>;  // Of the selected entries in one round.
  struct Facts {
    std::set<int> slots;
    std::vector<int> barriers;  // Entries that must have passed first.
    bool offered = false;
    int wrong_pins = 0;
    bool right_pin = false;
    Seconds total_time = 0;
  };
  struct Cursor {
    int64_t round = 0;
    size_t place = 0;
    Order order;
  };
  struct Lane {
    std::vector<int16_t> slots;  // By entry; -1 where it does not fit.
    int fitting = 0;
    bool away = false;
    execution::CardState card;
    Cursor cursor;  // Nothing before it is left for this lane.
  };
  struct Gate {
    bool open = true;
    std::optional<int64_t> stopped_by;
  };

  int64_t id_of(int64_t round, int64_t entry, int slot) const;
  bool is_taken(int64_t id) const;
  Order order_of(int64_t round);
  /// Moves on to the lane's first queued case at or after the cursor, in a round up to `last_round`.
  std::optional<int64_t> seek(const Lane& lane, Cursor& cursor, int64_t last_round);
  Gate gate_of(int64_t id) const;
  execution::Liking liking(const Lane& lane, int64_t id) const;
  void drop(int64_t id);

  std::vector<Entry> entries_;
  std::vector<Facts> facts_;
  std::optional<int64_t> rounds_;
  std::optional<uint64_t> shuffle_seed_;
  std::vector<Lane> lanes_;
  std::map<int64_t, Order> orders_;
  std::map<int, std::vector<bool>> taken_;  // By slot, then by round and entry.
  std::unordered_set<int64_t> running_;
  std::unordered_set<int64_t> failed_barriers_;
  std::optional<std::map<int64_t, int64_t>> orphans_;  // Ids in the first round, and the next round to drop each in.
  int64_t slowest_round_ = 0;
  std::vector<Dropped> dropped_;
};

}  // namespace lab
