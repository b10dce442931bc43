#pragma once

#include <opencv2/core/mat.hpp>

#include "vision/band.hpp"

namespace vision {

inline constexpr int line_height_px = 32;
inline constexpr int line_cap_px = 18;

/// One way to frame a band.
struct Framing {
  float before_px = 0;  // Margins, in pixels of the picture.
  float after_px = 0;
  float height = 1;  // Factors on what the finder said.
  float width = 1;
};

/// The band cut out `line_height_px` high, with its strokes positive and of even contrast whatever their colour and
/// the light on them, as in training/inputs.py.
cv::Mat1f line_picture(const cv::Mat& picture, const Band& band, const Framing& framing);

/// A line picture as black print on white, with dots joined by a blur of `blur_px` and other rows faded out.
cv::Mat1b as_print(const cv::Mat1f& line, double blur_px);

}  // namespace vision
