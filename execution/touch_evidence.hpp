#pragma once

#include <opencv2/core/mat.hpp>

#include "reports/records.hpp"
#include "vision/reading.hpp"

// What the reports' pictures show of a touch screen, and what they must not.
namespace execution {

/// Green around what was found, and red around rivals, near misses and what is not `wanted`.
cv::Mat with_places_marked(const cv::Mat& frame, const std::vector<vision::Located>& located, bool wanted);

/// All the places, in fractions of the frame.
common::Area area_around(const std::vector<vision::Located>& located, cv::Size frame);

/// For the text of a screen whose keypad must not be told.
std::string without_digits(std::string text);

/// Blacks out a keypad, given in fractions of the frame, and takes its digits out of the picture's text.
void hide_pad(reports::Picture& picture, const common::Area& pad);

}  // namespace execution
