#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "common/motion.hpp"

namespace planning {

using common::Seconds;

/// A request for a turn with the gantry.
struct Turn {
  int lane = 0;        // Who asks. A lane has at most one request.
  common::Vec3 first;  // Where its work begins and ends.
  common::Vec3 last;
  Seconds work = 0;                         // How long it keeps the gantry once there, as far as can be foreseen.
  Seconds watching = 0;                     // How much longer it would like to keep it, but can yield.
  Seconds earliest = 0;                     // Being there sooner is of no use.
  Seconds due = 0;                          // Being there sooner will probably mean coming again.
  Seconds deadline = common::never;         // Being there later makes a look late.
  Seconds prompt_deadline = common::never;  // Being there later lets a prompt expire, which is worse.
  bool only_if_idle = false;                // It is refused rather than queued if anyone else wants the gantry.
  Seconds asked = 0;

  Seconds first_deadline() const { return std::min(deadline, prompt_deadline); }
};

/// Decides who gets the gantry next: whoever wastes least of its time, among those that make nobody late.
class GantryArbiter {
 public:
  struct Decision {
    std::optional<int> granted;
    Seconds ask_again = common::never;
  };

  void set_machine(common::Vec3 position, const common::MachineLimits& limits);

  /// Also gives the gantry back if this lane holds it, so that its next turn competes with the others at once.
  void request(Turn turn, Seconds now);
  /// Gives the gantry back, or takes a request back.
  void release(int lane, Seconds now);
  Decision decide(Seconds now);

  /// Whether the holder must interrupt a long watch for the others to be on time.
  bool must_yield(Seconds now) const;
  /// Whether any other lane holds the gantry or could use it now.
  bool wanted_by_others(int lane, Seconds now) const;

 private:
  /// How late the latest would be if `first`, if any, went at `start` and the rest followed by deadline: for prompts
  /// alone with every watch cut short, and for all deadlines with watches at their full length.
  using Lateness = std::pair<Seconds, Seconds>;
  Lateness lateness(const Turn* first, Seconds start) const;
  Seconds waste(const Turn& turn, common::Vec3 from, Seconds now) const;
  Seconds cost(const Turn& turn, Seconds now) const;

  std::vector<Turn> waiting_;  // By first deadline.

  std::optional<Turn> holder_;
  common::Vec3 position_;
  common::MachineLimits limits_;
  Seconds released_ = -common::never;
  bool after_look_ = false;  // The last turn was too short for anything else.
};

}  // namespace planning
