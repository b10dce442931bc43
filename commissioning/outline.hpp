#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "vision/rectify.hpp"
#include "vision/screen_reader.hpp"

// Finding a display anywhere in a picture. A run only looks close to where the model says it is.
namespace commissioning {

vision::Quad in_pixels(const common::Corners& corners, cv::Size picture);
cv::Point2f centre_of(const vision::Quad& quad);

/// The outline that has the size of `expected`, wherever it lies, with its corners in the same order.
std::optional<vision::Quad> find_outline_like(const cv::Mat& frame, const vision::Quad& expected);

struct FoundDisplay {
  common::Corners corners;
  vision::Reading reading;
};

/// The display in the middle of a picture, whichever way up. It must show some text, and lie wholly in the picture.
std::optional<FoundDisplay> find_display(const cv::Mat& frame, vision::ScreenReader& reader,
                                         const std::string& language);

/// How far, in pixels, what lies around `area` has moved from one picture to the next.
cv::Point2d displacement(const cv::Mat& before, const cv::Mat& after, const vision::Quad& area);

/// The lines, as `"Approved" / "Remove card"`.
std::string quoted_lines(const vision::Reading& reading);

}  // namespace commissioning
