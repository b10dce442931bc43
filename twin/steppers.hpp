#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "common/motion.hpp"
#include "twin/stroke.hpp"

namespace twin {

/// What the motors are bolted to, in rig coordinates.
struct Mechanics {
  Vec3 start;                    // Where the tool stands at power-on.
  std::optional<Vec3> switches;  // Each axis closes its switch here and beyond.
  std::optional<Box> frame;      // The carriage stalls against it, and steps are lost.
};

/// GRBL's look-ahead planner and step generator, and the carriage that they move.
class Steppers {
 public:
  struct Tuning {
    Vec3 steps_per_mm{1, 1, 1};
    common::MachineLimits limits;
  };
  /// Told of all true motion, in rig coordinates and in order.
  using Observer = std::function<void(const Stroke&)>;

  Steppers(const Mechanics& mechanics, Observer observer);

  void tune(const Tuning& tuning) { tuning_ = tuning; }

  /// Adds a move to a machine position. It waits for `start` unless motion is under way.
  void queue(Vec3 target, double feed_mm_per_min);
  void start();
  /// Slows to a stop, keeping the queue, until `release`.
  void hold();
  void release() { holding_ = false; }
  /// Stops dead and forgets the queue.
  void halt();
  /// Gives the place where the tool stands a new machine position.
  void rename_position(Vec3 position);

  Seconds next_event() const;
  /// When the motion that is already certain closes a switch, or `never`.
  Seconds next_switch_closing() const;
  void advance_to(Seconds now);

  bool moving() const { return !strokes_.empty(); }
  size_t queued() const { return blocks_.size(); }
  double speed_mm_per_s() const { return moving() ? strokes_.front().speed_after(stepped_mm_) : 0; }
  /// What the controller believes, in whole steps.
  Vec3 machine_position() const { return on_steps(position_); }
  /// The truth, in rig coordinates.
  Vec3 tool() const { return position_ + origin_; }
  bool switch_closed(double Vec3::*axis) const;

 private:
  struct Block {
    Vec3 from;
    Vec3 direction;
    double length_mm = 0;
    double top_speed = 0;
    double entry_limit = 0;
    double acceleration = 0;
  };

  Vec3 on_steps(Vec3 position) const;
  double corner_speed(Vec3 before, Vec3 after) const;
  double exit_speed() const;
  void open_stroke(Seconds start, double speed);
  void close_stroke();
  void replan();
  void prepare();
  void step_along(const Stroke& stroke);

  Mechanics mechanics_;
  Observer observer_;
  Tuning tuning_;
  Seconds now_ = 0;
  Vec3 origin_;  // Where machine zero truly is.
  Vec3 position_;
  Vec3 queue_end_;
  bool holding_ = false;

  std::deque<Block> blocks_;
  double prepared_mm_ = 0;  // Of the first block, up to the open stroke.
  std::deque<Stroke> strokes_;
  bool last_stroke_open_ = false;  // A change of plan may still cut it short.
  double stepped_mm_ = 0;          // Of the first stroke.
};

}  // namespace twin
