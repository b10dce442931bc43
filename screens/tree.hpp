#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "screens/screen.hpp"

namespace screens {

/// A line for each element, indented under its parent. The label of a button or a field stands on its owner's line.
std::string tree_text(const Screen& screen);

/// A copy of the picture with each element's box in the colour of its class, above a key to the colours.
cv::Mat tree_picture(const Screen& screen);

}  // namespace screens
