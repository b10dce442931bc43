#pragma once

#include <string>
#include <vector>

#include "vision/reading.hpp"

namespace vision {

struct Expectation {
  enum class Kind {
    text,   // Whole words and whole numbers anywhere, ignoring case and spacing.
    line,   // A whole line, ignoring case and spacing.
    regex,  // Searched for in the lines, joined by newlines.
  };
  Kind kind = Kind::text;
  std::string pattern;
};

struct Finding {
  enum class Presence {
    present,
    absent,    // From a screen that was read well enough to tell.
    doubtful,  // The evidence supports neither; another frame may.
  };
  Presence presence = Presence::doubtful;
  std::vector<std::string> groups;  // For a regex that is present: the whole match, then each capture.
};

/// Throws common::RegexError if a regex runs away.
Finding find(const Reading& reading, const Expectation& expectation);

/// As `find`, for a verdict that passes on absence: text that is missing by only a misread letter or two is doubtful.
Finding find_for_absence(const Reading& reading, const Expectation& expectation);

}  // namespace vision
