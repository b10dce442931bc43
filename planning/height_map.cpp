#include "planning/height_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace planning {
namespace {

using common::Range;
using common::Vec2;

constexpr double near_key_mm = 3.9;  // Clearance is waived within 4 mm of a key being pressed; less a few steps.
constexpr double key_centre_mm = 1;  // How far off its centre a key may be entered.
constexpr double rounding_mm = 1e-6;

std::optional<Range> crossing_circle(Vec2 a, Vec2 b, Vec2 centre, double radius) {
  const auto line = b - a;
  const auto to_centre = centre - a;
  const double squared_length = line.x * line.x + line.y * line.y;
  const double nearest = (line.x * to_centre.x + line.y * to_centre.y) / squared_length;
  const auto miss = to_centre - line * nearest;
  const double inside = radius * radius - miss.x * miss.x - miss.y * miss.y;
  if (!(inside > 0)) return std::nullopt;
  const double half = std::sqrt(inside / squared_length);
  return Range{nearest - half, nearest + half};
}

}  // namespace

std::optional<Range> crossing(Vec2 a, Vec2 b, const common::Area& area) {
  Range inside{0, 1};
  const auto clip = [&](double from, double to, Range range) {
    if (std::max(from, to) < range.low || std::min(from, to) > range.high) return false;
    if (from == to) return true;
    const double first = (range.low - from) / (to - from);
    const double second = (range.high - from) / (to - from);
    inside = {std::max(inside.low, std::min(first, second)), std::min(inside.high, std::max(first, second))};
    return inside.low <= inside.high;
  };
  return clip(a.x, b.x, area.x) && clip(a.y, b.y, area.y) ? std::optional(inside) : std::nullopt;
}

HeightMap::HeightMap(const language::Rig& rig, const language::Terminal* instead)
    : gantry_(rig.gantry), solids_(rig.obstacles) {
  solids_.push_back({"the table", gantry_.travel.grown(1), 0});
  for (const auto& terminal : rig.terminals)
    add(instead != nullptr && instead->name == terminal.name ? *instead : terminal);
}

void HeightMap::add(const language::Terminal& terminal) {
  const auto& model = *terminal.model;
  const auto half = model.keypad.key_size * 0.5;
  for (const auto& key : model.keys) {
    const auto centre = terminal.at + key.at.xy();
    keys_.push_back({centre, key.at.z - model.keypad.tolerance, key.at.z + model.keypad.travel});
    solids_.push_back({"a key of " + terminal.name, common::Area{{-half.x, half.x}, {-half.y, half.y}}.moved(centre),
                       keys_.back().top});
  }
  if (model.touch) add_glass(terminal);
  all_measured_ = all_measured_ && !model.heights.empty();
  if (model.heights.empty()) return;
  auto outline = model.heights[0].area;
  for (const auto& [name, area, top] : model.heights) {
    solids_.push_back({fmt::format("'{}' of {}", name, terminal.name), area.moved(terminal.at), top});
    outline = {{std::min(outline.x.low, area.x.low), std::max(outline.x.high, area.x.high)},
               {std::min(outline.y.low, area.y.low), std::max(outline.y.high, area.y.high)}};
  }
  measured_.push_back(outline.moved(terminal.at));
}

void HeightMap::add_glass(const language::Terminal& terminal) {
  const auto& model = *terminal.model;
  const auto& touch = *model.touch;
  const auto span = [corners = touch.corners()](double common::Vec3::*axis) {
    const auto [least, most] = std::ranges::minmax(corners, {}, axis);
    return Range{least.*axis, most.*axis};
  };
  const double top = span(&common::Vec3::z).high + model.keypad.travel;
  glasses_.push_back({{touch.top_left, touch.top_right, touch.bottom_left}, terminal.at, model.keypad.tolerance, top});
  solids_.push_back({"the touch screen of " + terminal.name,
                     common::Area{span(&common::Vec3::x), span(&common::Vec3::y)}.moved(terminal.at), top});
}

const HeightMap::PlacedGlass* HeightMap::glass_at(Vec2 point) const {
  const auto found = std::ranges::find_if(glasses_, [&](const PlacedGlass& glass) {
    return common::Area{{0, 1}, {0, 1}}.contains(glass.screen.fraction_at(point - glass.at));
  });
  return found == glasses_.end() ? nullptr : &*found;
}

std::optional<std::string> HeightMap::check_on_glass(const PlacedGlass& glass, common::Vec3 from,
                                                     common::Vec3 to) const {
  const double full_press = glass.screen.point(glass.screen.fraction_at(to.xy() - glass.at)).z;
  if (to.z < full_press - glass.tolerance - rounding_mm) return "pushes a touch screen past its full press";
  for (const auto& solid : solids_) {
    const bool in_the_way =
        solid.top > glass.top + hair_mm && solid.top + gantry_.clearance > std::min(from.z, to.z) + rounding_mm;
    if (in_the_way && crossing(from.xy(), to.xy(), solid.area.grown(gantry_.clearance)))
      return "comes too close to " + solid.name;
  }
  return std::nullopt;
}

std::vector<HeightMap::Floor> HeightMap::floors(Vec2 a, Vec2 b, const std::vector<Vec2>& pressed) const {
  static const std::string unmeasured = "a terminal whose model gives no heights, below the safe height";
  std::vector<Floor> floors;
  const auto holds_line = [&](const common::Area& area) { return area.contains(a) && area.contains(b); };
  if (!all_measured_ && std::none_of(measured_.begin(), measured_.end(), holds_line)) {
    floors.push_back({{0, 1}, gantry_.safe_height, &unmeasured});
  }
  std::vector<Range> waived;
  for (const auto centre : pressed) {
    if (const auto near = crossing_circle(a, b, centre, near_key_mm)) waived.push_back(*near);
  }
  std::sort(waived.begin(), waived.end(), [](Range first, Range second) { return first.low < second.low; });
  for (const auto& solid : solids_) {
    auto rest = crossing(a, b, solid.area.grown(gantry_.clearance));
    if (!rest) continue;
    const auto keep_clear = [&](Range stretch) {
      floors.push_back({stretch, solid.top + gantry_.clearance, &solid.name});
    };
    constexpr double sliver = 1e-9;
    for (const auto near : waived) {
      if (near.high < rest->low || near.low > rest->high) continue;
      if (near.low > rest->low + sliver) keep_clear({rest->low, near.low});
      rest->low = near.high + sliver;
    }
    if (rest->low <= rest->high) keep_clear(*rest);
    if (const auto touch = crossing(a, b, solid.area.grown(hair_mm)))
      floors.push_back({*touch, solid.top + hair_mm, &solid.name});
  }
  return floors;
}

double HeightMap::lowest_height_at(Vec2 point) const {
  double lowest = gantry_.travel_z.low;
  for (const auto& floor : floors(point, point, {})) lowest = std::max(lowest, floor.height);
  return lowest;
}

const HeightMap::PlacedKey* HeightMap::key_at(Vec2 point) const {
  const PlacedKey* deepest = nullptr;
  for (const auto& key : keys_) {
    if (std::abs(key.centre.x - point.x) > key_centre_mm || std::abs(key.centre.y - point.y) > key_centre_mm) continue;
    if (deepest == nullptr || key.deepest < deepest->deepest) deepest = &key;
  }
  return deepest;
}

std::optional<Vec2> HeightMap::key_centre_at(Vec2 point) const {
  const auto* key = key_at(point);
  return key != nullptr ? std::optional(key->centre) : std::nullopt;
}

std::optional<std::string> HeightMap::check_descent(common::Vec3 to) const {
  if (!gantry_.homing && to == gantry_.zero) return std::nullopt;  // The tool stood there when the run began.
  const auto* key = key_at(to.xy());
  if (const auto* glass = glass_at(to.xy()); key == nullptr && glass != nullptr) return check_on_glass(*glass, to, to);
  if (key == nullptr) {
    for (const auto& floor : floors(to.xy(), to.xy(), {})) {
      if (to.z < floor.height - rounding_mm) return "comes down too close to " + *floor.cause;
    }
    return std::nullopt;
  }
  if (to.z < key->deepest - rounding_mm) return "pushes a key past its full press";
  for (const auto& solid : solids_) {
    const bool in_the_way = solid.top > key->top + rounding_mm && solid.top + hair_mm > to.z;
    if (in_the_way && solid.area.grown(hair_mm).contains(to.xy())) return "comes down on " + solid.name;
  }
  return std::nullopt;
}

std::optional<HeightMap::Violation> HeightMap::check(common::Vec3 from, const common::Path& path) const {
  std::vector<Vec2> pressed;
  if (const auto centre = key_centre_at(from.xy())) pressed.push_back(*centre);
  for (const auto& move : path) {
    const auto* key = key_at(move.to.xy());
    const bool is_new = key != nullptr && std::find(pressed.begin(), pressed.end(), key->centre) == pressed.end();
    if (is_new && move.to.z < key->top) pressed.push_back(key->centre);
  }
  for (size_t i = 0; i < path.size(); from = path[i++].to) {
    const auto to = path[i].to;
    if (!gantry_.travel.contains(to.xy()) || !gantry_.travel_z.contains(to.z))
      return Violation{i, "leaves the gantry's travel"};
    if (to.xy() == from.xy()) {
      if (const auto cause = to.z < from.z ? check_descent(to) : std::nullopt) return Violation{i, *cause};
      continue;
    }
    if (const auto* glass = glass_at(from.xy());
        glass != nullptr && glass == glass_at(to.xy()) && std::max(from.z, to.z) < glass->top) {
      if (const auto cause = check_on_glass(*glass, from, to)) return Violation{i, *cause};
      continue;
    }
    for (const auto& floor : floors(from.xy(), to.xy(), pressed)) {
      const auto height_at = [&](double fraction) { return from.z + (to.z - from.z) * fraction; };
      if (std::min(height_at(floor.stretch.low), height_at(floor.stretch.high)) < floor.height - rounding_mm) {
        return Violation{i, "passes too close to " + *floor.cause};
      }
    }
  }
  return std::nullopt;
}

}  // namespace planning
