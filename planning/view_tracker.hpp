#pragma once

#include <deque>

#include "language/rig.hpp"
#include "planning/path_planner.hpp"

namespace planning {

/// Whether a frame of a terminal's display can be trusted, as far as the gantry is concerned.
enum class View {
  clear,
  crossed,  // The gantry passed through, or will soon leave.
  parked,   // It stands in the way, and stays until it is moved.
  lost,     // Its position was unknown.
};

/// Remembers where the tool has been, to tell whether it spoilt an exposure.
class ViewTracker {
 public:
  void moving(common::Vec3 from, const PlannedJob& job, Seconds now);
  void at_rest(common::Vec3 position, Seconds now);
  void lost() { known_since_ = common::never; }

  /// For the time from `since` until now.
  View view(const language::Terminal& terminal, Seconds since, Seconds now) const;

 private:
  struct Pass {
    common::Range time;
    common::Vec2 from;
    common::Vec2 to;
  };

  std::deque<Pass> passes_;
  common::Vec2 position_;  // Where it rests, or will.
  Seconds known_since_ = common::never;
  Seconds resting_since_ = common::never;
};

}  // namespace planning
