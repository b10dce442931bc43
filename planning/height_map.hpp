#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/motion.hpp"
#include "language/rig.hpp"

namespace planning {

/// The part of the line from `a` to `b` that lies in an area, in fractions of the line.
std::optional<common::Range> crossing(common::Vec2 a, common::Vec2 b, const common::Area& area);

/// Everything that stands on the table, and how high the tool must be over it.
class HeightMap {
 public:
  /// Over `stretch` of a line, in fractions of it, the tool must be at `height` or above.
  struct Floor {
    common::Range stretch;
    double height = 0;
    const std::string* cause = nullptr;
  };

  struct Violation {
    size_t move = 0;
    std::string cause;  // Without coordinates, which could spell a PIN.
  };

  /// How far above a key's top, or anything else near a key being pressed, the tool stays.
  static constexpr double hair_mm = 0.2;

  /// `instead` stands in for the rig's terminal of the same name.
  explicit HeightMap(const language::Rig& rig, const language::Terminal* instead = nullptr);

  /// Close to the centres in `pressed` the tool need only not touch; elsewhere it keeps the rig's clearance.
  std::vector<Floor> floors(common::Vec2 a, common::Vec2 b, const std::vector<common::Vec2>& pressed) const;
  double lowest_height_at(common::Vec2 point) const;
  /// The centre of the key that a press at this point would enter.
  std::optional<common::Vec2> key_centre_at(common::Vec2 point) const;

  /// The first move that leaves the travel, comes too close to something, or enters a key or a touch screen other than
  /// from above.
  std::optional<Violation> check(common::Vec3 from, const common::Path& path) const;

 private:
  struct PlacedKey {
    common::Vec2 centre;
    double deepest = 0;
    double top = 0;
  };

  struct PlacedGlass {
    language::TouchScreen screen;  // Without its keys.
    common::Vec2 at;
    double tolerance = 0;
    double top = 0;  // Of its highest corner.
  };

  void add_glass(const language::Terminal& terminal);
  const PlacedGlass* glass_at(common::Vec2 point) const;
  /// For a straight move that begins and ends on it.
  std::optional<std::string> check_on_glass(const PlacedGlass& glass, common::Vec3 from, common::Vec3 to) const;
  void add(const language::Terminal& terminal);
  const PlacedKey* key_at(common::Vec2 point) const;
  std::optional<std::string> check_descent(common::Vec3 to) const;

  language::Gantry gantry_;
  std::vector<language::Solid> solids_;
  std::vector<PlacedKey> keys_;
  std::vector<PlacedGlass> glasses_;
  std::vector<common::Area> measured_;  // The outlines of terminals with heights.
  bool all_measured_ = true;
};

}  // namespace planning
