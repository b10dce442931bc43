#pragma once

#include <opencv2/core/mat.hpp>

#include "vision/band.hpp"
#include "vision/reading.hpp"

namespace vision {

/// Doubts the character at either end of a line that runs into a white glare, which may hide a digit or a "not".
void doubt_ends_in_glare(const cv::Mat& picture, const Band& band, TextLine& line);

}  // namespace vision
