#pragma once

#include <optional>
#include <string>

#include "language/action.hpp"
#include "vision/reading.hpp"

namespace execution {

/// Counts a card's PIN attempts so that it is never blocked. Every PIN counts as wrong until a screen proves it right.
class PinGuard {
 public:
  PinGuard(const language::Terminal* terminal, int attempts) : terminal_(terminal), attempts_(attempts) {}

  int attempts() const { return attempts_; }

  /// Why this press must not happen, if it must not.
  std::optional<std::string> refusal(const language::Press& press) const;
  /// Call before the keys are pressed.
  void will_press(const language::Press& press);
  void saw(const vision::Reading& reading, bool as_expected);
  /// Takes back a PIN that was typed but never confirmed.
  void case_passed();

 private:
  const language::Terminal* terminal_;
  int attempts_;
  language::Press::Pin typed_ = language::Press::Pin::none;
  bool confirmed_ = false;
};

}  // namespace execution
