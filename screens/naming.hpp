#pragma once

#include <opencv2/core/types.hpp>
#include <optional>

#include "screens/locator.hpp"
#include "screens/screen.hpp"

namespace screens {

struct NamedPoint {
  Locator locator;  // An image in it is a PNG crop with no name yet.
  cv::Rect box;
  cv::Point2d offset;  // The point, as fractions of the box from its top left. Outside 0 to 1 if it lies beside it.
};

/// The shortest locator that resolves to what lies at `point` and to nothing else: by text if it can be, since that
/// carries over to other models, and else by a crop. None if nothing tells the place from others.
std::optional<NamedPoint> name_point(const Screen& screen, cv::Point2d point);

}  // namespace screens
