#pragma once

#include "commissioning/board.hpp"
#include "planning/path_planner.hpp"
#include "protocols/grbl_driver.hpp"

namespace commissioning {

/// The gantry, one checked move at a time. Moves throw planning::UnsafePath before any byte is sent, BoardFault, or
/// Interrupted once the machine is at rest.
class Gantry {
 public:
  Gantry(EventLoop& loop, protocols::Link& link, const language::Rig& rig);

  /// Homes the machine, if the rig says that it does.
  protocols::GrblDriver::Ready connect();
  const protocols::GrblSettings& settings() { return board_.driver().settings(); }
  common::Vec3 position() const { return position_; }

  /// Rises to the safe height, crosses at it or above, and stays there.
  void cross_to(common::Vec2 point);
  /// Begins the same, and tells how long it will take. `finish` must follow.
  Seconds begin_crossing_to(common::Vec2 point);
  void finish();
  /// Straight moves, checked against the travel and the height map.
  void follow(const common::Path& path);
  /// Leaves the view of a terminal's own camera.
  void clear_view_of(const language::Terminal& terminal);

  /// Lifts the tool, and returns a machine without homing to its origin. Ctrl-C does not stop it.
  void park();

 private:
  void lift();
  void begin(const common::Path& path);

  EventLoop& loop_;
  const language::Rig& rig_;
  planning::PathPlanner planner_;
  planning::HeightMap map_;
  Board<protocols::GrblDriver> board_;
  common::Vec3 position_;
  bool ready_ = false;
  bool running_ = false;
  bool moved_ = false;
  bool parking_ = false;
};

}  // namespace commissioning
