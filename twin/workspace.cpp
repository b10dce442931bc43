#include "twin/workspace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace twin {
namespace {

constexpr double step_rounding_mm = 0.05;
constexpr double clearance_mm = 1.5 - step_rounding_mm;
constexpr double key_zone_mm = 4 + step_rounding_mm;
constexpr size_t collisions_kept = 100;

double distance_to(const Solid& solid, Vec3 point) {
  const Box box{{solid.area.x.low, solid.area.y.low, -common::never},
                {solid.area.x.high, solid.area.y.high, solid.top}};
  return (box.nearest_to(point) - point).length();
}

bool is_inside(const Solid& solid, Vec3 point) {
  return solid.area.contains(point.xy()) && point.z < solid.top - step_rounding_mm;
}

bool overlap(const Area& a, const Area& b) {
  return a.x.low <= b.x.high && b.x.low <= a.x.high && a.y.low <= b.y.high && b.y.low <= a.y.high;
}

/// Collects the distances along a stroke at which it crosses given surfaces.
struct Crossings {
  const Stroke& stroke;
  std::vector<double> found{0, stroke.length_mm};

  void add(double mm) {
    if (mm > 0 && mm < stroke.length_mm) found.push_back(mm);
  }

  void plane(double Vec3::*axis, double level) {
    if (stroke.direction.*axis != 0) add((level - stroke.from.*axis) / stroke.direction.*axis);
  }

  /// The surface at `radius` from `centre`, measuring only along the axes that are 1 in `counted`.
  void shell(Vec3 centre, Vec3 counted, double radius) {
    const auto masked = [&](Vec3 v) { return Vec3{v.x * counted.x, v.y * counted.y, v.z * counted.z}; };
    const Vec3 offset = masked(stroke.from - centre);
    const Vec3 heading = masked(stroke.direction);
    const double a = dot(heading, heading);
    const double b = dot(heading, offset);
    const double discriminant = b * b - a * (dot(offset, offset) - radius * radius);
    if (a == 0 || discriminant < 0) return;
    add((-b - std::sqrt(discriminant)) / a);
    add((-b + std::sqrt(discriminant)) / a);
  }

  /// A solid's faces, and the clearance around its faces, edges and corners.
  void around(const Solid& solid) {
    plane(&Vec3::z, solid.top - step_rounding_mm);
    for (const double x : {solid.area.x.low, solid.area.x.high}) plane(&Vec3::x, x);
    for (const double y : {solid.area.y.low, solid.area.y.high}) plane(&Vec3::y, y);
    for (const double x : {solid.area.x.low, solid.area.x.high}) {
      for (const double y : {solid.area.y.low, solid.area.y.high}) {
        for (const Vec3 counted : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}) {
          shell({x, y, solid.top}, counted, clearance_mm);
        }
      }
    }
  }
};

}  // namespace

Workspace::Workspace(Obstacles obstacles) : obstacles_(std::move(obstacles)) {}

Workspace::Nearby Workspace::nearby(const Stroke& stroke) const {
  const Vec3 a = stroke.from;
  const Vec3 b = stroke.point_after(stroke.length_mm);
  const Area swept{{std::min(a.x, b.x), std::max(a.x, b.x)}, {std::min(a.y, b.y), std::max(a.y, b.y)}};
  const Area reach = swept.grown(clearance_mm);
  const double lowest = std::min(a.z, b.z) - clearance_mm;
  Nearby near;
  for (size_t index = 0; index < obstacles_.solids.size(); ++index) {
    const Solid& solid = obstacles_.solids[index];
    if (solid.top < lowest || !overlap(solid.area, reach)) continue;
    near.solids.push_back(index);
    near.bodies.push_back(solid);
  }
  for (size_t index = 0; index < obstacles_.keys.size(); ++index) {
    const Key& key = obstacles_.keys[index];
    if (!overlap(key.area(), swept.grown(key_zone_mm))) continue;
    near.keys.push_back(index);
    if (key.top() >= lowest && overlap(key.area(), reach)) near.bodies.push_back({key.area(), key.top()});
  }
  return near;
}

/// Between two of these distances along the stroke, every point gets the same verdict.
std::vector<double> Workspace::turning_points(const Stroke& stroke, const Nearby& near) const {
  Crossings crossings{stroke};
  for (const Solid& body : near.bodies) crossings.around(body);
  for (const size_t index : near.keys) {
    const Key& key = obstacles_.keys[index];
    crossings.shell(key.at, {1, 1, 0}, key_zone_mm);
    crossings.shell(key.at, {1, 0, 0}, key.size.x / 2);
    crossings.shell(key.at, {0, 1, 0}, key.size.y / 2);
    crossings.shell(key.at, {0, 0, 1}, key.tolerance);
  }
  if (obstacles_.frame) {
    for (const auto axis : axes) {
      crossings.plane(axis, obstacles_.frame->low.*axis);
      crossings.plane(axis, obstacles_.frame->high.*axis);
    }
  }
  std::ranges::sort(crossings.found);
  return crossings.found;
}

void Workspace::follow(const Stroke& stroke) {
  rest_until(stroke.start);
  const Nearby near = nearby(stroke);
  const std::vector<double> points = turning_points(stroke, near);
  for (size_t index = 1; index < points.size(); ++index) {
    if (points[index] - points[index - 1] < 1e-7) continue;
    judge_point(stroke.point_after((points[index - 1] + points[index]) / 2), stroke.direction, near);
    rest_until(stroke.time_after(points[index]));
  }
}

void Workspace::rest_until(Seconds time) {
  if (time <= now_) return;
  if (push_ && push_->holding && !push_->spent) {
    push_->held += time - now_;
    const Seconds surplus = push_->held - obstacles_.keys[push_->key].hold;
    push_->spent = surplus >= 0;
    if (push_->spent && obstacles_.keys[push_->key].glass) {
      push_->landed = push_->at;
    } else if (push_->spent) {
      presses_.push_back({push_->key, time - surplus});
    }
  }
  now_ = time;
}

void Workspace::judge_point(Vec3 point, Vec3 direction, const Nearby& near) {
  const bool sideways = direction.xy().length() > 1e-9;
  const bool too_close =
      std::ranges::any_of(near.bodies, [&](const Solid& body) { return distance_to(body, point) < clearance_mm; });

  // Where the zones of small keys overlap, the finger stays with the key that it is visiting.
  const auto in_zone = [&](size_t index) {
    const Key& key = obstacles_.keys[index];
    return (point - key.at).xy().length() <= key_zone_mm || key.area().contains(point.xy());
  };
  if (visit_ && !in_zone(visit_->key)) {
    const auto next = std::ranges::find_if(near.keys, in_zone);
    const bool approaching = next != near.keys.end() && !visit_->settled;
    if (approaching) visit_->key = *next;
    if (!approaching) end_visit();
  }
  if (const auto found = std::ranges::find_if(near.keys, in_zone); !visit_ && found != near.keys.end()) {
    visit_ = Visit{.key = *found};
  }

  if (too_close && !visit_) collide("came within 1.5 mm of something", point);
  const bool touching = judge_contact(point, sideways, near);
  if (visit_ && too_close) {
    const bool backing_off = !sideways && direction.z > 0;
    visit_->unexcused = backing_off ? std::nullopt : std::optional(point);
    if (push_) visit_->key = push_->key;
    if (push_ || in_incident_) visit_->settled = true;
  }
  if (!too_close && !touching) in_incident_ = false;
}

/// True if the finger touches something at this point.
bool Workspace::judge_contact(Vec3 point, bool sideways, const Nearby& near) {
  if (obstacles_.frame && !(obstacles_.frame->nearest_to(point) == point)) {
    collide("ran into the frame", point);
    return true;
  }
  const auto under =
      std::ranges::find_if(near.keys, [&](size_t index) { return obstacles_.keys[index].area().contains(point.xy()); });
  if (under == near.keys.end()) {
    end_push();
    const bool hit =
        std::ranges::any_of(near.solids, [&](size_t index) { return is_inside(obstacles_.solids[index], point); });
    if (hit) collide("touched something that is not a key", point);
    return hit;
  }

  const Key& key = obstacles_.keys[*under];
  if (!is_inside({key.area(), key.top()}, point)) {
    end_push();
    return false;
  }
  if (!push_ || push_->key != *under) push_ = Push{.key = *under};
  push_->holding = std::abs(point.z - key.at.z) <= key.tolerance;
  push_->at = point.xy();
  if (sideways && !key.glass) {
    push_->spent = true;
    collide("moved sideways in a key", point);
  }
  if (point.z < key.at.z - key.tolerance) collide("pushed a key past its travel", point);
  return true;
}

void Workspace::end_push() {
  if (push_ && push_->landed) presses_.push_back({push_->key, now_, *push_->landed, push_->at});
  push_.reset();
}

void Workspace::end_visit() {
  if (visit_ && visit_->unexcused && !visit_->settled) {
    collide("came within 1.5 mm of a key without pressing it", *visit_->unexcused);
  }
  visit_.reset();
}

void Workspace::collide(const char* cause, Vec3 at) {
  if (std::exchange(in_incident_, true)) return;
  ++collision_count_;
  if (collisions_.size() < collisions_kept) collisions_.push_back({cause, at});
}

std::vector<Workspace::Press> Workspace::take_presses() {
  return std::exchange(presses_, {});
}

PathVerdict judge_path(const Obstacles& obstacles, const std::vector<Vec3>& polyline) {
  Workspace workspace(obstacles);
  Seconds now = 0;
  for (size_t index = 1; index < polyline.size(); ++index) {
    const Vec3 way = polyline[index] - polyline[index - 1];
    if (way.length() == 0) continue;
    const Stroke stroke{polyline[index - 1], way * (1 / way.length()), way.length(), now, 1000};
    workspace.follow(stroke);
    now = stroke.end() + 60;
  }
  workspace.rest_until(now);
  PathVerdict verdict{.collisions = workspace.collisions()};
  for (const Workspace::Press& press : workspace.take_presses()) {
    verdict.pressed.push_back(obstacles.keys[press.key].name);
  }
  return verdict;
}

}  // namespace twin
