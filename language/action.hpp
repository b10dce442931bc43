#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/motion.hpp"
#include "language/rig.hpp"
#include "language/variables.hpp"
#include "screens/inquiry.hpp"

// What a step comes to once its variables and its terminal are known.
namespace language {

struct Press {
  enum class Pin { none, right, wrong };

  std::vector<const Key*> keys;
  Pin pin = Pin::none;
  bool secret = false;
};

struct Feed {
  std::vector<int> angles;
};

struct Power {
  std::vector<bool> states;  // One to switch, two to cycle.
  Seconds off_for = 0;
};

struct Look {
  enum class Goal { present, absent };
  enum class Match { text, line, regex, locator };

  Goal goal = Goal::present;
  Match match = Match::text;
  std::string pattern;
  std::vector<std::string> fail_on;
  Seconds timeout = 20;
  std::optional<common::Area> region;
  bool stays = false;
  std::vector<std::string> into;  // Variables for a regex's captures.
  screens::Inquiry inquiry;       // For Match::locator. The pattern then only tells one wait from another.
  bool to_touch = false;          // Each thing must be there just once, and not greyed out.
  bool secret = false;            // Where it is found is not told.
};

/// A click or a drag.
struct Touch {
  struct Point {
    std::optional<size_t> locator;  // Which of the look's. Without one, the whole display.
    common::Vec2 at{0.5, 0.5};      // In fractions of that.
  };

  Look look;
  Point from;
  std::optional<Point> to;
  std::optional<common::Vec2> by;  // Instead of `to`, in fractions of the display.
};

struct Wait {
  Seconds duration = 0;
};

/// The rig finds its own way to `start`, then follows `moves` as they are.
struct Travel {
  common::Vec3 start;
  common::Path moves;
  std::vector<Location> sources;  // Of each move.
};

/// A step for a device on a link.
struct DeviceStep {
  const Device* device = nullptr;
  const Step* step = nullptr;
  std::string name;  // The built-in step's, however it was spelt.
  Node arguments;
  bool unknown = false;  // In a check: an argument depends on what only a run can tell.
  std::vector<std::string> into;
  std::shared_ptr<const Variables> variables;  // For its steps and conditions, if it has any.
};

/// `drive` or `search`. control/read_study.cpp gives the arguments their meaning.
struct ControlStep {
  const Step* step = nullptr;
  bool searches = false;
  Node arguments;
  std::vector<Node::Entry> controllers;  // By name, with their definitions expanded.
  std::vector<const Device*> devices;    // For each controller; null unless it is on a device.
  bool unknown = false;
  std::vector<std::string> into;
};

/// The step is done; the text goes into the log.
struct Note {
  std::string text;
};

struct Fail {
  std::string message;
};

/// Steps inside a step.
struct Block {
  const Steps* steps = nullptr;
  const Steps* other_steps = nullptr;  // A check visits these too, when it cannot tell which would run.
  int times = 1;
  std::string counter;  // The variable that counts the rounds from 1.
  bool together = false;
};

using Action = std::variant<Note, Fail, Press, Feed, Power, Look, Wait, Travel, Block, DeviceStep, Touch, ControlStep>;

/// The variables that get their values only once the action is done.
inline const std::vector<std::string>& captures_of(const Action& action) {
  static const std::vector<std::string> none;
  if (const auto* look = std::get_if<Look>(&action)) return look->into;
  if (const auto* control = std::get_if<ControlStep>(&action)) return control->into;
  const auto* step = std::get_if<DeviceStep>(&action);
  return step != nullptr ? step->into : none;
}

}  // namespace language
