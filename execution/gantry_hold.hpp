#pragma once

#include <deque>
#include <optional>

#include "language/interpreter.hpp"

// Which actions must happen without giving the gantry back. A run and a check both go by these rules.
namespace execution {

using common::Seconds;

struct Upcoming {
  language::Action action;
  bool together = false;   // Inside a `together` block...
  bool continues = false;  // ...and not its first action.
};

/// The actions that are coming, other than notes, found by running a copy of the interpreter as far as is asked.
class Lookahead {
 public:
  /// `interpreter` has just given `current`, and must not move on while this object is in use.
  Lookahead(Upcoming current, const language::Interpreter& interpreter);
  explicit Lookahead(std::deque<Upcoming> all) : actions_(std::move(all)) {}

  /// 0 is the current action. Null past the end, or past a step whose outcome decides what follows.
  const Upcoming* at(size_t index);
  void pop_front() { actions_.pop_front(); }

 private:
  std::deque<Upcoming> actions_;
  const language::Interpreter* original_ = nullptr;
  std::optional<language::Interpreter> copy_;
  bool in_together_ = false;
};

class HoldRules {
 public:
  explicit HoldRules(const language::Terminal* terminal) : carriage_camera_(terminal != nullptr && !terminal->camera) {}

  /// A look that keeps the camera over the display until it is decided.
  bool is_watch(const language::Action& action) const;
  /// The camera must be there when the action at `index` ends, or it is a watch itself.
  bool leads_to_watch(Lookahead& coming, size_t index) const;
  bool needs_gantry(Lookahead& coming, size_t index) const;
  /// Nobody else may have the gantry between `previous`, which held it, and the action at `index`.
  bool follows_at_once(const language::Action& previous, Lookahead& coming, size_t index) const;
  /// How many actions from the current one on make one hold; 0 if it needs no gantry.
  size_t hold_length(Lookahead& coming) const;

 private:
  bool carriage_camera_;
};

/// How long an action other than a press, a touch, a look or a travel takes, about.
Seconds fixed_time(const language::Action& action);

}  // namespace execution
