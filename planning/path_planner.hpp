#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

#include "language/action.hpp"
#include "planning/height_map.hpp"

namespace planning {

using common::Seconds;

/// A finger on a touch screen, in fractions of the display from its top left.
struct Gesture {
  common::Vec2 from;
  std::optional<common::Vec2> to;
};

/// One stream of moves. Its parts happen in this order.
struct GantryJob {
  const language::Terminal* terminal = nullptr;
  std::vector<const language::Key*> keys;
  bool secret = false;
  bool then_look = false;  // Ends where the terminal's camera can see its display.
  std::optional<language::Travel> travel;
  bool park = false;              // Lifts the tool, and on a machine without homing returns it to its origin.
  std::vector<Gesture> gestures;  // These come straight after the keys.

  bool presses() const { return !keys.empty() || !gestures.empty(); }
};

struct PlannedJob {
  common::Path path;
  std::vector<Seconds> end_times;
  Seconds pressing_begins = 0;
  Seconds pressing_ends = 0;
  common::Vec3 end;

  Seconds duration() const { return end_times.empty() ? 0 : end_times.back(); }
};

/// The job cannot be done safely. The text holds no coordinates.
struct UnsafePath : std::runtime_error {
  UnsafePath(const std::string& cause, std::optional<size_t> travel_move)
      : std::runtime_error(cause), travel_move(travel_move) {}

  std::optional<size_t> travel_move;  // Which of the job's own `travel.moves`, if it is one of those.
};

/// Finds low, quick paths over the height map, and checks each before giving it out.
class PathPlanner {
 public:
  explicit PathPlanner(const language::Rig& rig) : rig_(rig), limits_(rig.gantry.limits) {}

  void set_limits(const common::MachineLimits& limits) { limits_ = limits; }
  const common::MachineLimits& limits() const { return limits_; }

  /// Throws UnsafePath.
  PlannedJob plan(common::Vec3 from, const GantryJob& job);

  /// Where the job's own work begins: over its first key, at its viewpoint, or at its first move.
  common::Vec3 first_point(const GantryJob& job);

 private:
  const HeightMap& map_for(const language::Terminal* terminal);
  common::Vec3 viewpoint(const language::Terminal& terminal, common::Vec3 from);
  Seconds dwell_for(const language::Keypad& keypad) const;

  const language::Rig& rig_;
  common::MachineLimits limits_;
  std::map<const language::Terminal*, HeightMap> maps_;  // Null for the rig as its file gives it.
};

/// Reports each key, viewpoint and position that the gantry cannot reach safely.
void check_reach(const language::Rig& rig, language::Diagnostics& diagnostics);

}  // namespace planning
