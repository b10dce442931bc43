#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace screens {

/// A convex surface with an edge all round, such as a button, a field or a panel.
struct Plate {
  cv::Rect box;
  cv::Rect face;          // The part clear of its edge.
  double squareness = 1;  // How much of its box it fills: 1 for a rectangle, 0.79 for a disc.
};

struct Segments {
  std::vector<Plate> plates;
  std::vector<cv::Rect> marks;  // Connected strokes: letters and parts of icons, but also outlines.
};

/// Cuts an 8-bit BGR picture along its edges, at several strengths of edge, and merges what each finds.
Segments segment(const cv::Mat& picture);

/// Whether even its sharpest edge is spread over several pixels.
bool is_blurred(const cv::Mat& picture);

/// What is drawn in a box, against the ground around it.
struct Ink {
  cv::Rect box;  // Tight around it.
  cv::Vec3b ground;
  double contrast = 0;  // In the channel where it is greatest.
  double peak = 0;      // The brightest level of ground or ink.
};

/// `box` must overlap the picture.
Ink ink_in(const cv::Mat& picture, const cv::Rect& box);

}  // namespace screens
