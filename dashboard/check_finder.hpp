#pragma once

#include "common/time.hpp"
#include "dashboard/written_step.hpp"
#include "language/masker.hpp"
#include "screens/changes.hpp"

namespace dashboard {

/// One screen that has come to rest.
struct SeenScreen {
  vision::Reading reading;
  std::optional<screens::Screen> parsed;  // Only for a touch screen.
  common::Seconds since_input = 0;
};

/// Follows a display, and words its changes as steps that hold on the new screen and did not on the old.
class CheckFinder {
 public:
  /// The most telling first. Nothing for the first screen.
  std::vector<WrittenStep> advance(const SeenScreen& seen, const language::Masker& secrets);

 private:
  std::optional<vision::Reading> last_;
  screens::ScreenTracker tracker_;
};

}  // namespace dashboard
