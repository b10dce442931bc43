#pragma once

#include <functional>
#include <optional>

#include "execution/run_plan.hpp"

namespace execution {

/// How much a lane wants a case.
enum class Liking {
  fine,
  cures,  // Goes ahead of one that is `risky`.
  risky,  // Taken in its turn unless one that `cures` is queued.
  leave,  // Like `risky`, but better left to another lane.
  never,
};

/// How near a lane's card is to being blocked.
struct CardState {
  int attempts = 0;
  int tries = 0;  // 0 for no limit.

  bool has_room(int wrong_pins) const { return tries == 0 || attempts + wrong_pins < tries; }

  Liking liking(int wrong_pins, bool right_pin, const std::function<bool()>& room_elsewhere) const {
    if (wrong_pins == 0) return right_pin ? Liking::cures : Liking::fine;
    if (attempts == 0 || tries == 0) return Liking::fine;
    return !has_room(wrong_pins) && room_elsewhere() ? Liking::leave : Liking::risky;
  }
};

/// Picks a lane's next case from those shown to it in the queue's order.
template <class Place>
class CasePick {
 public:
  void consider(const Place& place, Liking liking) {
    if (liking == Liking::cures || (liking == Liking::fine && considered_ == 0)) chosen_ = place;
    if (liking != Liking::leave && !otherwise_) otherwise_ = place;
    ++considered_;
  }
  bool settled() const { return chosen_ || considered_ >= furthest_search; }
  std::optional<Place> result() const { return chosen_ ? chosen_ : otherwise_; }

 private:
  static constexpr int furthest_search = 200;

  std::optional<Place> chosen_;
  std::optional<Place> otherwise_;
  int considered_ = 0;
};

/// Where a dispatcher gets its cases.
class CaseSource {
 public:
  using Chooser = std::function<Liking(const PlannedCase&)>;

  virtual ~CaseSource() = default;

  /// The next case for a lane, which then counts as running until `finish`.
  virtual std::optional<int64_t> take(int lane, const Chooser& choose) = 0;
  virtual void finish(int64_t id) = 0;
  /// Queues a taken case again. It must still be finished.
  virtual void put_back(int64_t id) = 0;
  /// Whether the lane may yet get a case, as far as can be told now.
  virtual bool may_have_work(int lane, const Chooser& choose) const = 0;
  /// The lane can no longer run this suite, or any if it is null.
  virtual void note_setback(int /*lane*/, const language::Suite* /*suite*/, const std::string& /*cause*/) {}

  /// Removes and returns the laid-out cases that `doomed` picks; with `all_rounds`, those of a finite queue's later
  /// rounds too.
  virtual std::vector<int64_t> remove_if(const std::function<bool(int64_t)>& doomed, bool all_rounds) = 0;

  virtual bool endless() const = 0;
  /// Grows whenever more is laid out.
  virtual int64_t laid_out() const = 0;
};

}  // namespace execution
