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
  float gamma = 1;  // Above 1 it thins bright strokes that have run together.
};

/// The band cut out `line_height_px` high, with its strokes positive and of even contrast whatever their colour and
/// the light on them, as in training/inputs.py.
cv::Mat1f line_picture(const cv::Mat& picture, const Band& band, const Framing& framing);

/// How much fine detail a line picture has, across or down, whichever is less. Shake and bad focus lower it.
double sharpness_of(const cv::Mat1f& line);

/// One way to print a line for Tesseract.
struct Print {
  double blur_px = 0.6;  // Joins dots into strokes.
  double width = 1;
  double weight = 1.15;
};

/// A line picture as black print on white.
cv::Mat1b as_print(const cv::Mat1f& line, const Print& style);

}  // namespace vision
