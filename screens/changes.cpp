#include "screens/changes.hpp"

#include "screens/resolve.hpp"

namespace screens {

std::vector<Change> ScreenTracker::advance(const Screen& screen) {
  std::vector<Change> changes;
  if (!screen.problem.empty()) return changes;
  const auto add_missing = [&](const Screen& from, const Screen& other, Change::Kind kind) {
    for (const auto& element : from.elements) {
      const Locator locator{.text = element.text()};
      if (resolve(other, locator).outcome == Resolution::Outcome::absent)
        changes.push_back({kind, element, "", locator});
    }
  };
  if (last_) {
    add_missing(screen, *last_, Change::Kind::appears);
    add_missing(*last_, screen, Change::Kind::disappears);
  }
  last_ = screen;
  return changes;
}

}  // namespace screens
