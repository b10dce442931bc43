#include "screens/naming.hpp"

#include "screens/resolve.hpp"

namespace screens {

std::optional<NamedPoint> name_point(const Screen& screen, cv::Point2d point) {
  for (const auto& element : screen.elements) {
    const Locator locator{.text = element.text()};
    const auto& box = element.box;
    if (!box.contains(point) || resolve(screen, locator).outcome != Resolution::Outcome::found) continue;
    return NamedPoint{locator, box, {(point.x - box.x) / box.width, (point.y - box.y) / box.height}};
  }
  return std::nullopt;
}

}  // namespace screens
