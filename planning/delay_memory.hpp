#pragma once

#include <deque>
#include <map>
#include <string>

#include "common/time.hpp"

namespace planning {

/// Learns how long after an input one terminal's screens take to appear, from looks that came too early or in time.
class DelayMemory {
 public:
  struct Forecast {
    common::Seconds earliest = 0;  // Looking sooner has never helped.
    common::Seconds due = 0;       // Looking this late has lately always been enough.
  };

  /// The screen was last missing at `missed` after its input (0 if never), and there at `seen`.
  void learn(const std::string& screen, common::Seconds missed, common::Seconds seen);
  Forecast forecast(const std::string& screen) const;

 private:
  struct Sample {
    common::Seconds missed = 0;
    common::Seconds seen = 0;
  };

  std::map<std::string, std::deque<Sample>> samples_;
};

}  // namespace planning
