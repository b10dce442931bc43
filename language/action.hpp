#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/motion.hpp"
#include "language/rig.hpp"
#include "language/variables.hpp"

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
  enum class Match { text, line, regex };

  Goal goal = Goal::present;
  Match match = Match::text;
  std::string pattern;
  std::vector<std::string> fail_on;
  Seconds timeout = 20;
  std::optional<common::Area> region;
  bool stays = false;
  std::vector<std::string> into;  // Variables for a regex's captures.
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

using Action = std::variant<Note, Fail, Press, Feed, Power, Look, Wait, Travel, Block>;

}  // namespace language
