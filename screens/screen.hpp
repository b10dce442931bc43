#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "screens/locator.hpp"
#include "vision/reading.hpp"

namespace screens {

struct Element {
  Class kind = Class::group;                        // The likeliest.
  std::array<float, class_names.size()> chances{};  // For each class. They sum to 1.
  cv::Rect box;
  int parent = -1;                      // Its place among the screen's elements, or -1 at the top.
  std::vector<vision::TextLine> lines;  // A text's own line; for a button or a field, its label.
  bool disabled = false;                // A button that looks greyed out.
  bool covered = false;                 // Behind a popup, so not to be tapped.
  cv::Vec3b colour;                     // Of its ground.

  /// Its lines, joined by spaces.
  std::string text() const;
};

/// What a display shows. Boxes are in pixels of `picture`.
struct Screen {
  cv::Mat picture;
  std::vector<Element> elements;  // Each before its children; siblings in reading order.
  std::string problem;            // Why nothing may be concluded, such as a blank picture.
};

/// Whether elements of this class are named by the text on them.
constexpr bool is_control(Class kind) {
  return kind == Class::button || kind == Class::field;
}

/// Whether the element at `place` is the one at `ancestor`, or lies within it in the tree.
bool descends_from(const Screen& screen, int place, int ancestor);

}  // namespace screens
