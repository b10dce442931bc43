#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "common/geometry.hpp"

namespace vision {

/// Corners in pixels, clockwise from the top left of what they enclose.
using Quad = std::array<cv::Point2f, 4>;

Quad quad_of(const cv::Rect2f& rectangle);
Quad transformed(const Quad& quad, const cv::Matx33d& homography);

/// The upright box around the part of `quad` that lies in a picture of this size.
cv::Rect box_around(const Quad& quad, cv::Size picture);

/// The mean lengths of opposite sides.
cv::Size2f size_of(const Quad& quad);

/// Maps the pixels of an upright picture of this size to `quad`.
cv::Matx33d homography_to(const Quad& quad, cv::Size2f size);

/// Averages when it shrinks, so that a display's dots make no moire.
cv::Mat resized(const cv::Mat& picture, cv::Size size);

/// What `quad` encloses, upright and at this size.
cv::Mat cut_out(const cv::Mat& picture, const Quad& quad, cv::Size size);

/// Moves each side of the rough outline to the display's edge near it. A side with no edge near it stays.
Quad locate_display(const cv::Mat& frame, const common::Corners& rough);

/// The part of a display that is given as fractions of it.
Quad part_of(const Quad& display, const common::Area& region);

}  // namespace vision
