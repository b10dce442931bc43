#include "planning/path_planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "planning/motion_time.hpp"

namespace planning {
namespace {

using common::Vec3;

Vec3 above(const language::Terminal& terminal, const language::Key& key) {
  const auto centre = terminal.at + key.at.xy();
  return {centre.x, centre.y, key.at.z + terminal.model->keypad.travel + HeightMap::hair_mm};
}

constexpr double drag_feed_mm_per_min = 3000;  // About a finger's pace; faster would be taken for a fling.

/// At full press, and a little inside the display's edge.
Vec3 on_glass(const language::Terminal& terminal, common::Vec2 fraction) {
  constexpr double edge_mm = 1;
  const auto& touch = terminal.model->touch.value();
  const auto inside = [&](double wanted, Vec3 far_corner) {
    const double margin = edge_mm / (far_corner - touch.top_left).length();
    return std::clamp(wanted, margin, 1 - margin);
  };
  return touch.point({inside(fraction.x, touch.top_right), inside(fraction.y, touch.bottom_left)}) +
         Vec3{terminal.at.x, terminal.at.y, 0};
}

Vec3 clear_above(const HeightMap& map, Vec3 point) {
  return {point.x, point.y, map.lowest_height_at(point.xy())};
}

// Builds a path from a start, leaving out moves that go nowhere.
struct PathBuilder {
  const HeightMap& map;
  Vec3 at;
  common::Path path;

  void move(Vec3 to, Seconds dwell = 0, std::optional<double> feed_mm_per_min = std::nullopt) {
    if (to == at) return;
    path.push_back({to, feed_mm_per_min, dwell});
    at = to;
  }

  // Straight when seen from above. From the side it is a string drawn taut over everything in between, so Z, the
  // slow axis, climbs and descends during the travel and no further than it must.
  void travel(Vec3 to, bool to_press) {
    const auto from = at;
    if (from.xy() == to.xy()) return move(to);
    std::vector<common::Vec2> pressed;
    if (const auto key = map.key_centre_at(from.xy())) pressed.push_back(*key);
    if (to_press) pressed.push_back(to.xy());
    std::vector<common::Vec2> profile = {{0, from.z}, {1, to.z}};  // Fraction of the way, and height.
    for (const auto& floor : map.floors(from.xy(), to.xy(), pressed)) {
      profile.insert(profile.end(), {{floor.stretch.low, floor.height}, {floor.stretch.high, floor.height}});
    }
    for (const auto [fraction, height] : upper_hull(std::move(profile))) {
      const auto point = fraction == 1 ? to.xy() : from.xy() + (to.xy() - from.xy()) * fraction;
      move({point.x, point.y, height});
    }
    move(to);
  }

  static std::vector<common::Vec2> upper_hull(std::vector<common::Vec2> points) {
    std::sort(points.begin(), points.end(), [](auto a, auto b) { return a.x != b.x ? a.x < b.x : a.y > b.y; });
    std::vector<common::Vec2> hull;
    for (const auto point : points) {
      if (!hull.empty() && point.x == hull.back().x) continue;
      while (hull.size() >= 2) {
        const auto last = hull.back() - hull[hull.size() - 2];
        const auto next = point - hull[hull.size() - 2];
        if (last.x * next.y - last.y * next.x < -1e-12) break;
        hull.pop_back();
      }
      hull.push_back(point);
    }
    return hull;
  }
};

}  // namespace

const HeightMap& PathPlanner::map_for(const language::Terminal* terminal) {
  if (terminal != nullptr && terminal == rig_.find_terminal(terminal->name)) terminal = nullptr;
  return maps_.try_emplace(terminal, rig_, terminal).first->second;
}

// Braking into a key and starting out of it already takes time close to full press; only the rest needs a dwell.
// Half the tolerance is left for errors in the key's height.
Seconds PathPlanner::dwell_for(const language::Keypad& keypad) const {
  const double band = std::clamp(keypad.tolerance / 2, 0.0, keypad.travel);
  const Seconds in_band = 2 * std::sqrt(2 * band / limits_.acceleration_mm_per_s2.z);
  return std::max(0.0, keypad.hold - in_band);
}

Vec3 PathPlanner::viewpoint(const language::Terminal& terminal, Vec3 from) {
  const auto& map = map_for(&terminal);
  if (!terminal.camera) {
    // The camera does not move in Z, so any safe height will do.
    const auto point = terminal.at + terminal.model->look_from.value();
    return {point.x, point.y, map.lowest_height_at(point)};
  }
  const auto blocked = terminal.camera->blocked_within.moved(terminal.at);
  if (!blocked.contains(from.xy())) return from;
  const auto outside = blocked.grown(2);
  std::optional<Vec3> best;
  double best_cost = INFINITY;
  for (const common::Vec2 point : {common::Vec2{from.x, outside.y.low}, common::Vec2{from.x, outside.y.high},
                                   common::Vec2{outside.x.low, from.y}, common::Vec2{outside.x.high, from.y}}) {
    const bool hides_another = std::any_of(rig_.terminals.begin(), rig_.terminals.end(), [&](auto& other) {
      return other.camera && other.camera->blocked_within.moved(other.at).contains(point);
    });
    const Vec3 candidate{point.x, point.y, std::max(from.z, map.lowest_height_at(point))};
    const double cost = direct_time(from, candidate, limits_) + (hides_another ? 100 : 0);
    if (rig_.gantry.travel.contains(point) && cost < best_cost) {
      best = candidate;
      best_cost = cost;
    }
  }
  if (!best) throw UnsafePath("cannot leave the camera's view within the gantry's travel", std::nullopt);
  return *best;
}

Vec3 PathPlanner::first_point(const GantryJob& job) {
  if (!job.keys.empty()) return above(*job.terminal, *job.keys.front());
  if (!job.gestures.empty()) return clear_above(map_for(job.terminal), on_glass(*job.terminal, job.gestures[0].from));
  if (job.travel) return job.travel->start;
  if (job.terminal == nullptr) return rig_.gantry.zero;
  const Vec3 over_keys{job.terminal->at.x, job.terminal->at.y, 0};
  return job.terminal->camera || job.terminal->model->look_from ? viewpoint(*job.terminal, over_keys) : over_keys;
}

PlannedJob PathPlanner::plan(Vec3 from, const GantryJob& job) {
  PathBuilder builder{map_for(job.terminal), from};
  size_t moves_before_pressing = 0;
  for (const auto& key : job.keys) {
    const auto top = above(*job.terminal, *key);
    builder.travel(top, true);
    if (&key == job.keys.data()) moves_before_pressing = builder.path.size();
    builder.move({top.x, top.y, key->at.z}, dwell_for(job.terminal->model->keypad));
    builder.move(top);
  }
  for (const auto& gesture : job.gestures) {
    const Seconds dwell = dwell_for(job.terminal->model->keypad);
    const auto landing = on_glass(*job.terminal, gesture.from);
    builder.travel(clear_above(builder.map, landing), false);
    if (job.keys.empty() && &gesture == job.gestures.data()) moves_before_pressing = builder.path.size();
    builder.move(landing, gesture.to ? job.terminal->model->keypad.hold : dwell);
    if (gesture.to) builder.move(on_glass(*job.terminal, *gesture.to), dwell, drag_feed_mm_per_min);
    builder.move(clear_above(builder.map, builder.at));
  }
  const auto moves_until_pressed = builder.path.size();
  if (job.then_look) builder.travel(viewpoint(*job.terminal, builder.at), false);
  if (job.travel) builder.travel(job.travel->start, false);
  const auto own_moves = builder.path.size();
  if (job.travel && !job.travel->moves.empty()) {
    builder.path.insert(builder.path.end(), job.travel->moves.begin(), job.travel->moves.end());
    builder.at = builder.path.back().to;
  }
  // A key is never left pressed, since the next job may be long in coming.
  const double clear = builder.map.lowest_height_at(builder.at.xy());
  if (job.travel) builder.move({builder.at.x, builder.at.y, std::max(builder.at.z, clear)});
  const bool at_origin = !rig_.gantry.homing && builder.at == rig_.gantry.zero;
  if (job.park && !at_origin)
    builder.move({builder.at.x, builder.at.y, std::max({builder.at.z, clear, rig_.gantry.safe_height})});
  if (job.park && !rig_.gantry.homing) builder.travel(rig_.gantry.zero, false);

  if (const auto violation = builder.map.check(from, builder.path)) {
    const auto index = violation->move - own_moves;
    const bool users_move = job.travel && violation->move >= own_moves && index < job.travel->moves.size();
    throw UnsafePath(violation->cause, users_move ? std::optional(index) : std::nullopt);
  }
  PlannedJob planned{.end_times = move_end_times(from, builder.path, limits_), .end = builder.at};
  planned.path = std::move(builder.path);
  const auto time_after = [&](size_t moves) { return moves == 0 ? 0 : planned.end_times[moves - 1]; };
  planned.pressing_begins = time_after(moves_before_pressing);
  planned.pressing_ends = time_after(moves_until_pressed);
  return planned;
}

void check_reach(const language::Rig& rig, language::Diagnostics& diagnostics) {
  const auto& gantry = rig.gantry;
  if (!gantry.travel_z.contains(gantry.safe_height)) {
    return diagnostics.add(rig.where, "the gantry's 'safe_height' is outside its travel in Z");
  }
  PathPlanner planner(rig);
  const Vec3 start{gantry.travel.x.low, gantry.travel.y.low, gantry.travel_z.high};
  const auto reach = [&](const GantryJob& job, const language::Location& where, const std::string& what) {
    try {
      planner.plan(start, job);
      return true;
    } catch (const UnsafePath& unsafe) {
      diagnostics.add(where, fmt::format("the way to {} {}", what, unsafe.what()),
                      "check the terminal's 'at', the model's keys and heights, and the gantry's 'travel'");
      return false;
    }
  };
  for (const auto& terminal : rig.terminals) {
    const auto& model = *terminal.model;
    for (const auto& key : model.keys) {
      const auto what = fmt::format("the key '{}' ({}) of '{}'", key.name, key.where.file_and_line(), terminal.name);
      if (!reach({&terminal, {&key}}, terminal.where, what)) break;
      if (model.heights.empty() && key.at.z + model.keypad.travel + gantry.clearance > gantry.safe_height) {
        diagnostics.add(key.where, "this key reaches up to the gantry's 'safe_height'");
      }
    }
    if (model.touch) {
      const auto what = fmt::format("the touch screen of '{}'", terminal.name);
      const auto beyond = [&](Vec3 corner) { return !gantry.travel.contains(terminal.at + corner.xy()); };
      if (reach({.terminal = &terminal, .gestures = {{{0.5, 0.5}}}}, terminal.where, what) &&
          std::ranges::any_of(model.touch->corners(), beyond)) {
        diagnostics.add(terminal.where, "a corner of " + what + " is beyond the gantry's travel");
      }
      const double highest = std::ranges::max(model.touch->corners(), {}, &Vec3::z).z;
      if (model.heights.empty() && highest + model.keypad.travel + gantry.clearance > gantry.safe_height) {
        diagnostics.add(terminal.where, what + " reaches up to the gantry's 'safe_height'");
      }
    }
    if (terminal.camera || model.look_from) {
      GantryJob look{.terminal = &terminal, .then_look = true};
      if (terminal.camera && !model.keys.empty()) look.keys = {model.keys.data()};
      reach(look, terminal.where, fmt::format("the viewpoint of '{}'", terminal.name));
    }
  }
  for (const auto& [name, position] : rig.positions) {
    reach({.travel = language::Travel{position}}, rig.where, fmt::format("the position '{}'", name));
  }
  if (!gantry.homing) reach({.park = true}, rig.where, "the origin, 'zero',");
}

}  // namespace planning
