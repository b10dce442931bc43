#pragma once

#include <algorithm>

#include "common/time.hpp"

namespace execution {

using common::Seconds;

/// Follows how long a terminal has gone without input, and how much of that was the rig's doing.
class PromptClock {
 public:
  explicit PromptClock(Seconds prompt_timeout) : timeout_(prompt_timeout) {}

  void input(Seconds now) {
    overran_ = overran(now);
    last_input_ = prompt_began_ = now;
    kept_waiting_ = 0;
  }
  /// A screen that was still missing at `time` begins its prompt no sooner than that.
  void screen_came_after(Seconds time) { prompt_began_ = std::max(prompt_began_, time); }
  void kept_waiting(Seconds duration) { kept_waiting_ += duration; }

  /// When the prompt expires, unless the case has let it expire by itself or has given no input yet.
  Seconds expiry(Seconds now) const {
    return prompt_began_ + timeout_ < now - kept_waiting_ || last_input_ == -common::never ? common::never
                                                                                           : prompt_began_ + timeout_;
  }
  /// Whether the rig may, at any time in this case, have made a prompt expire that would otherwise have lasted.
  bool overran(Seconds now) const { return overran_ || expiry(now) < now; }
  /// Starts afresh for steps that do not depend on the prompt, such as a teardown after an error.
  void forget() { *this = PromptClock(timeout_); }

 private:
  Seconds timeout_;
  Seconds last_input_ = -common::never;
  Seconds prompt_began_ = -common::never;
  Seconds kept_waiting_ = 0;
  bool overran_ = false;
};

}  // namespace execution
