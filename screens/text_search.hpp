#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "screens/screen.hpp"

namespace screens {

enum class Support : std::uint8_t {
  possible,  // It was read otherwise, but not well enough to rule it out.
  likely,    // It was read so, with some doubt.
  sure,
};

/// A place that a locator may mean.
struct Candidate {
  int element = -1;  // Its place in the screen, if it is one.
  cv::Rect box;
  Support support = Support::sure;
  bool whole = true;  // The wanted text is all of a line or a label.
  std::string match;  // For an image, its description.
};

/// Where the text shows, by the rules of `see`, either in front or behind a popup. A label gives its button or field.
/// Text that runs over several neighbours gives the box around them.
std::vector<Candidate> text_candidates(const Screen& screen, const std::string& wanted, bool covered);

/// Why the screen's text proves no absence, or an empty string.
std::string text_problem(const Screen& screen);

}  // namespace screens
