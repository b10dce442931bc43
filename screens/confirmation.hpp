#pragma once

#include <string_view>

#include "screens/pyramid.hpp"

namespace screens {

/// What the whole picture tells of how it was taken, and so of how far a part may stray from a template.
struct Exposure {
  double white = 1;          // Its brightest level, as a share of full white.
  double noise = 0;          // In grey levels. A screenshot has none.
  bool as_template = false;  // A camera took the template too, so it is already as dim as the picture.

  static Exposure of(const cv::Mat& picture);
  bool is_camera() const { return noise >= 0.3; }
};

/// The worst of the ways in which a place differs from a template.
struct Objection {
  double weight = 0;  // 1 is the most that a match may have.
  std::string_view words;
};

/// Correlation is blind to colour, to brightness and to a small wrong part. This looks at each.
Objection examine(const View& wanted, Pyramid& picture, const Pose& pose, const Exposure& exposure);

}  // namespace screens
