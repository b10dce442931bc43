#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "twin/stroke.hpp"

namespace twin {

/// Something that stands on the table. Keys pass through holes in it.
struct Solid {
  Area area;
  double top = 0;
};

struct Key {
  std::string name;
  Vec3 at;  // Its centre, at full press.
  Vec2 size{8, 8};
  double travel = 3;       // From its top to full press.
  double tolerance = 0.5;  // It registers this close to full press. Deeper is over-travel.
  Seconds hold = 0.08;
  bool glass = false;  // A touch screen: the finger may slide on it, and it registers when the finger lifts.

  double top() const { return at.z + travel; }
  Area area() const { return {{at.x - size.x / 2, at.x + size.x / 2}, {at.y - size.y / 2, at.y + size.y / 2}}; }
};

/// All that the finger can touch, in rig coordinates.
struct Obstacles {
  std::vector<Solid> solids;
  std::vector<Key> keys;
  std::optional<Box> frame;  // The finger must stay inside it.
};

struct Collision {
  std::string cause;
  Vec3 at;
};

/// Watches the finger's tip, a point, and tells which keys it presses and what it hits.
///
/// It is a collision to touch a solid or the frame, to over-travel or move sideways in a key, or to come within 1.5 mm
/// of a solid or key. The last is excused within 4 mm of a key's centre, and over the key itself, if the finger then
/// presses that key or backs off straight up. An incident counts once, and lasts until the finger is clear again.
/// Strokes are judged exactly, so it makes no difference how a path is cut up.
class Workspace {
 public:
  struct Press {
    size_t key = 0;  // Its index among the obstacles' keys.
    Seconds time = 0;
    Vec2 landed;  // These two are for glass.
    Vec2 lifted;
  };

  explicit Workspace(Obstacles obstacles);

  /// The finger rests between strokes.
  void follow(const Stroke& stroke);
  void rest_until(Seconds time);

  std::vector<Press> take_presses();
  int64_t collision_count() const { return collision_count_; }
  /// The first hundred.
  const std::vector<Collision>& collisions() const { return collisions_; }

 private:
  struct Nearby {
    std::vector<Solid> bodies;  // Solids, and keys as solids.
    std::vector<size_t> solids;
    std::vector<size_t> keys;
  };
  /// The finger's stay in the zone around one key.
  struct Visit {
    size_t key = 0;
    bool settled = false;  // The key was pushed, or a collision has been counted.
    std::optional<Vec3> unexcused;
  };
  /// The finger's stay inside one key.
  struct Push {
    size_t key = 0;
    Seconds held = 0;
    bool holding = false;
    bool spent = false;          // It has registered, or never will.
    std::optional<Vec2> landed;  // Where glass first felt it.
    Vec2 at;
  };

  Nearby nearby(const Stroke& stroke) const;
  std::vector<double> turning_points(const Stroke& stroke, const Nearby& near) const;
  void judge_point(Vec3 point, Vec3 direction, const Nearby& near);
  bool judge_contact(Vec3 point, bool sideways, const Nearby& near);
  void end_push();
  void end_visit();
  void collide(const char* cause, Vec3 at);

  Obstacles obstacles_;
  Seconds now_ = 0;
  std::optional<Visit> visit_;
  std::optional<Push> push_;
  bool in_incident_ = false;
  std::vector<Press> presses_;
  std::vector<Collision> collisions_;
  int64_t collision_count_ = 0;
};

struct PathVerdict {
  std::vector<Collision> collisions;
  std::vector<std::string> pressed;  // Names of keys, in order.
};

/// Judges the shape of a path alone: the finger is taken to linger long enough at each point.
PathVerdict judge_path(const Obstacles& obstacles, const std::vector<Vec3>& polyline);

}  // namespace twin
