#include "commissioning/gantry.hpp"

#include <algorithm>

#include "planning/motion_time.hpp"

namespace commissioning {

using protocols::GrblDriver;

Gantry::Gantry(EventLoop& loop, protocols::Link& link, const language::Rig& rig)
    : loop_(loop),
      rig_(rig),
      planner_(rig),
      map_(rig),
      board_(loop, link, GrblDriver({rig.gantry.homing, rig.gantry.zero})) {}

GrblDriver::Ready Gantry::connect() {
  board_.open();
  while (!board_.has_event() && (parking_ || !loop_.interrupted())) board_.step();
  if (!board_.has_event()) {
    board_.driver().stop(loop_.now());  // Halts a homing cycle.
    board_.pump();
    throw Interrupted();
  }
  auto ready = std::get<GrblDriver::Ready>(board_.next_event());
  planner_.set_limits(ready.limits);
  position_ = ready.position;
  ready_ = true;
  return ready;
}

void Gantry::cross_to(common::Vec2 point) {
  begin_crossing_to(point);
  finish();
}

// The height map may be the very thing that is wrong, so nothing is gained here by the planner's low hops.
Seconds Gantry::begin_crossing_to(common::Vec2 point) {
  const common::Vec3 lifted{position_.x, position_.y, std::max(position_.z, rig_.gantry.safe_height)};
  // Homing may end a little above the travel.
  const double height = std::min(lifted.z, rig_.gantry.travel_z.high);
  const common::Vec3 to{point.x, point.y, std::max(height, map_.lowest_height_at(point))};
  const auto crossing = planner_.plan(lifted, {.travel = language::Travel{to}});
  lift();
  begin(crossing.path);
  return crossing.duration();
}

void Gantry::follow(const common::Path& path) {
  begin(path);
  finish();
}

void Gantry::clear_view_of(const language::Terminal& terminal) {
  lift();
  cross_to(planner_.plan(position_, {.terminal = &terminal, .then_look = true}).end.xy());
}

void Gantry::park() {
  if (!moved_) return;
  parking_ = true;
  try {
    finish();
    if (!ready_ && rig_.gantry.homing) connect();
  } catch (const BoardFault&) {
    if (!rig_.gantry.homing) throw;
    connect();
  }
  lift();
  if (!rig_.gantry.homing) cross_to(rig_.gantry.zero.xy());
  follow(planner_.plan(position_, {.park = true}).path);
  moved_ = false;
}

void Gantry::lift() {
  if (position_.z < rig_.gantry.safe_height) follow({{{position_.x, position_.y, rig_.gantry.safe_height}}});
}

void Gantry::begin(const common::Path& path) {
  finish();
  if (!parking_) loop_.throw_if_interrupted();
  if (!ready_) throw BoardFault("the gantry's position is unknown");
  if (const auto violation = map_.check(position_, path)) throw planning::UnsafePath(violation->cause, std::nullopt);
  if (path.empty()) return;
  board_.driver().run(path, planning::path_time(position_, path, planner_.limits()), loop_.now());
  board_.pump();
  position_ = path.back().to;
  running_ = moved_ = true;
}

void Gantry::finish() {
  if (!std::exchange(running_, false)) return;
  while (!board_.has_event() && (parking_ || !loop_.interrupted())) board_.step();
  if (!board_.has_event()) {
    board_.driver().stop(loop_.now());
    board_.pump();
  }
  ready_ = false;  // Stays so if this throws.
  const auto event = board_.next_event();
  ready_ = true;
  if (const auto* stopped = std::get_if<GrblDriver::Stopped>(&event)) {
    position_ = stopped->position;
    throw Interrupted();
  }
}

}  // namespace commissioning
