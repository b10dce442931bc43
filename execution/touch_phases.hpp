#pragma once

#include "planning/path_planner.hpp"
#include "vision/reading.hpp"

// How work on a touch screen divides into looking and touching. A run and a check both go by this.
namespace execution {

/// One look, and the stream of moves that rests on it.
struct TouchPhase {
  std::optional<language::Look> look;      // None for real keys and fixed places.
  std::vector<const language::Key*> keys;  // For a press.
  std::optional<language::Touch> touch;    // For a click or a drag.
  bool secret = false;
};

/// A click, a drag, or a press of keys of which some are on the screen.
bool uses_touch_screen(const language::Action& action);

/// Characters in a row share a look. A named key may change the screen, so it has its own.
std::vector<TouchPhase> touch_phases(const language::Terminal& terminal, const language::Action& action);

/// The phase's moves, given what its look found.
planning::GantryJob aimed_job(const language::Terminal& terminal, const TouchPhase& phase,
                              const std::vector<vision::Located>& located);

/// The same before the look, with typical places that tell nothing of a secret.
planning::GantryJob foreseen_job(const language::Terminal& terminal, const TouchPhase& phase);

}  // namespace execution
