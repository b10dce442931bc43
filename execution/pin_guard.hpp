#pragma once

#include <optional>
#include <string>

#include "language/action.hpp"
#include "vision/reading.hpp"

namespace execution {

/// Counts a card's PIN attempts so that it is never blocked. Every PIN counts as wrong until a screen proves it right.
class PinGuard {
 public:
  explicit PinGuard(int attempts = 0) : attempts_(attempts) {}

  int attempts() const { return attempts_; }
  /// The right PIN was sent, and no screen has yet shown that the card took it.
  bool awaits_proof() const { return typed_ == language::Press::Pin::right && confirmed_; }

  /// Why this press must not happen, if it must not.
  std::optional<std::string> refusal(const language::Terminal& terminal, const language::Press& press) const;
  /// Call before the keys are pressed.
  void will_press(const language::Terminal& terminal, const language::Press& press);
  /// Any touch may confirm a PIN, unless it is on what the model knows as another key.
  void will_touch(const language::Terminal& terminal, const language::Touch& touch);
  void saw(const language::Terminal& terminal, const vision::Reading& reading, bool as_expected);
  /// Takes back a PIN that was typed but never confirmed.
  void case_passed();
  /// What the screen shows from now on says nothing about an earlier PIN.
  void new_case() { typed_ = language::Press::Pin::none; }

 private:
  bool unconfirmed() const { return typed_ != language::Press::Pin::none && !confirmed_; }

  int attempts_;
  int attempts_before_ = 0;  // Without the PIN last typed.
  language::Press::Pin typed_ = language::Press::Pin::none;
  bool confirmed_ = false;
  bool ever_proven_ = false;
};

}  // namespace execution
