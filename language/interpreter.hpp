#pragma once

#include <optional>
#include <vector>

#include "language/action.hpp"

namespace language {

/// Walks steps and says what to do next, without doing it. A copy can run ahead to see what is coming.
class Interpreter {
 public:
  /// Steps that reports show under one heading, or directly under the case if it has no title.
  struct Section {
    std::string title;
    const Steps* steps = nullptr;
  };

  struct Event {
    enum class Kind { enter, leave, act };  // Titled sections, keywords and blocks are entered and left.

    Kind kind = Kind::act;
    const Step* step = nullptr;  // Null for a section.
    std::string name;
    std::string arguments;
    Action action;
  };

  /// With `checking`, values read from screens are unknown, and what depends on them is passed over.
  Interpreter(Variables variables, const Rig* rig, const Terminal* terminal, bool checking = false)
      : variables_(std::move(variables)), rig_(rig), terminal_(terminal), checking_(checking) {}

  /// Drops whatever was left, and keeps the variables.
  void start(const std::vector<Section>& sections);

  /// Empty at the end. Throws a Mistake for a step that cannot be done, and may then be called again.
  std::optional<Event> next();

  /// Gives a `read` step's variables their values: the whole match, then each capture.
  void capture(const Look& look, const std::vector<std::string>& groups);

  /// How many `together` blocks are open.
  int together_depth() const;
  const Step* last_step() const { return last_step_; }
  Variables& variables() { return variables_; }

 private:
  struct Frame {
    Block block;
    const Step* step = nullptr;
    std::string title;
    size_t next = 0;
    int round = 1;
    bool entered = true;
  };

  std::optional<Event> finish_round();
  Event call_keyword(const Step& step);
  Event call_built_in(const Step& step);
  void count_step(const Location& where);

  Variables variables_;
  const Rig* rig_;
  const Terminal* terminal_;
  bool checking_;
  std::vector<Frame> frames_;
  const Step* last_step_ = nullptr;
  int steps_taken_ = 0;
};

}  // namespace language
