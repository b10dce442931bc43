#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "vision/reading.hpp"

namespace vision {

/// A small JPEG of an 8-bit BGR frame for the reports, with each `hidden` box and a margin around it blacked out.
/// Empty for an empty frame.
std::string evidence_jpeg(const cv::Mat& frame, const std::vector<Box>& hidden, double longest_side_px = 640,
                          int quality = 55);

/// A copy of the picture with each line's box, above a list of the lines as read.
cv::Mat annotated(const cv::Mat& picture, const Reading& reading);

}  // namespace vision
