#pragma once

#include "planning/path_planner.hpp"
#include "reports/json.hpp"

namespace dashboard {

using common::Seconds;

/// What may be shown of the gantry. It keeps no place and no time that would spell a secret: not while one is typed,
/// not while the tool rests on its last key, and not on the way from there.
class GantryTrack {
 public:
  void moves(const planning::GantryJob& job, const planning::PlannedJob& planned, Seconds now);
  void rests(common::Vec3 position);
  void lost();

  bool position_hidden() const { return hidden_; }
  /// A camera could see the finger on a secret key.
  bool pictures_hidden() const { return over_secret_; }
  /// `state` is "unknown", "hidden", "resting" or "moving"; `path` lists [x, y, z, time].
  reports::Json to_json() const;

 private:
  struct Waypoint {
    common::Vec3 at;
    Seconds time = 0;
  };
  struct Destination {
    common::Vec3 at;
    bool leaves_secret = false;
    bool tells_nothing = false;  // It does not depend on where the move began.
  };

  std::vector<Waypoint> path_;
  std::optional<Destination> destination_;
  bool hidden_ = false;
  bool over_secret_ = false;
};

/// The table from above: travel, obstacles, and each terminal with its solids and keys.
reports::Json layout_of(const language::Rig& rig);

}  // namespace dashboard
