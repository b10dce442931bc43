#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "devices/traffic.hpp"

namespace devices {

struct Reactions;

struct Times {
  static constexpr int64_t unbounded = INT64_MAX;

  int64_t least = 1;
  int64_t most = 1;

  bool never() const { return most == 0; }
  std::string to_string() const;
};

struct Expectation {
  Selector selector;
  Times times;
  Seconds timeout = 10;    // For `never`, how long to watch at least.
  std::vector<Node> with;  // What each occurrence must hold. The last repeats.
  std::string pin;         // With a name, it outlasts its case.
  std::string source;      // file:line
  std::shared_ptr<Reactions> reactions;
  bool answers = false;  // It has steps of its own, which take the place of a pin's.
};

/// Matches one device's messages against what is expected of it.
///
/// An expectation counts either from now or from the case's last action. For the second, messages that nothing needed
/// are kept until the next action, and only then does one that is a surplus fail the case. So a verdict does not depend
/// on whether a step or the device was the quicker.
class Expectations {
 public:
  enum class From { now, last_action };

  struct Armed : Expectation {
    const void* suite = nullptr;
    Mark since;
    From from = From::now;
    Seconds deadline = 0;
    uint64_t signs_of_life = 0;  // The device's, when its count began.
    int64_t count = 0;
    bool decided = false;
    bool in_this_case = true;
  };
  struct Occurrence {
    std::shared_ptr<Armed> armed;
    std::shared_ptr<const Message> message;
    std::vector<std::string> groups;
    int64_t number = 0;
  };
  struct Failure {
    std::string cause;
    bool of_the_rig = false;
    bool untold_of_a_pin = false;  // It then outlasts the case, which may have ended for another reason.
  };

  explicit Expectations(Traffic& traffic) : traffic_(traffic) {}

  /// Pins sleep while a case of another suite has the device. `text_position` is the line splitter's.
  void begin_case(const void* suite, uint64_t text_position);
  void note_action(uint64_t text_position);
  /// Judges what was left for a later step to claim.
  void settle();
  void end_case();

  std::shared_ptr<const Armed> arm(Expectation expectation, From from, uint64_t text_position, Seconds now);
  /// It then ends with the case. False if there is no such pin.
  bool unpin(const std::string& name);

  void offer(Message offered, Seconds now);
  void note_sign_of_life() { ++signs_of_life_; }
  bool awaits_prompt(const Line& unfinished) const;
  bool awaits_event(const std::string& name) const;
  /// Decides those whose time is up.
  void tick(Seconds now);
  Seconds next_deadline() const;

  /// The next occurrence that has reactions to run.
  std::optional<Occurrence> take_occurrence();
  /// Outside a case of its suite, a failure waits for the next one.
  void fail(const void* suite, Failure failure);
  void blame(const Armed& armed, const std::string& cause);
  const Failure* failure() const;
  void note_failure_told();
  bool all_decided() const;
  /// Whether a further message could still fail the case.
  bool minds_surplus() const;
  bool in_case() const { return in_case_; }
  const void* suite() const { return suite_; }

 private:
  struct Kept {
    std::shared_ptr<const Message> message;
    std::shared_ptr<Armed> surplus_to;
    size_t weight = 0;
  };

  /// Whether the message is used up.
  bool count(const std::shared_ptr<Armed>& armed, const std::shared_ptr<const Message>& message);
  void look_back(const std::shared_ptr<Armed>& armed);
  void keep(Kept kept);
  void judge_surplus(Kept& kept);
  void blame_silence(const Armed& armed);
  void decide_at_deadline(Armed& armed);

  Traffic& traffic_;
  std::vector<std::shared_ptr<Armed>> armed_;  // The oldest first.
  std::deque<Kept> kept_;
  size_t kept_weight_ = 0;
  bool overflowed_ = false;
  std::deque<Occurrence> occurrences_;
  std::vector<std::pair<const void*, Failure>> failures_;  // The first of each suite.
  const void* suite_ = nullptr;
  bool in_case_ = false;
  Mark last_action_;
  uint64_t next_serial_ = 0;
  uint64_t signs_of_life_ = 0;
  uint64_t signs_at_last_action_ = 0;
  uint64_t signs_at_case_start_ = 0;
};

}  // namespace devices
