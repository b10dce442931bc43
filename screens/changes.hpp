#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "screens/locator.hpp"
#include "screens/screen.hpp"

namespace screens {

struct Change {
  enum class Kind : std::uint8_t { appears, disappears, updates };
  Kind kind = Kind::appears;
  Element element;       // As it is now, or as it was if it disappears.
  std::string previous;  // For an update, the text before.
  /// For an assertion: it resolves on the new screen and not on the old, or the other way round for `disappears`.
  std::optional<Locator> locator;
};

/// Follows a display from screen to screen. It remembers what popups hide, so one that opens or closes is one change.
class ScreenTracker {
 public:
  /// What differs from the last screen, the most prominent first. Nothing for the first, or for one with a problem.
  std::vector<Change> advance(const Screen& screen);

 private:
  /// A popup that is open, and the screen as it was before.
  struct Layer {
    Element popup;
    Screen hidden;
  };
  std::optional<Screen> last_;
  std::vector<Layer> layers_;  // The topmost last.
};

}  // namespace screens
