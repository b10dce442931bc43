#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "vision/rectify.hpp"

namespace vision {

/// A stretch of text, from the top of its capitals to its baseline.
struct Band {
  cv::Point2f left;  // The ends of its middle line.
  cv::Point2f right;
  float left_cap_px = 0;  // The height of a capital at each end.
  float right_cap_px = 0;
  float score = 0;  // How sure the finder is that this is text, from 0 to 1.

  float length() const { return right.x - left.x; }
  float cap_px() const { return (left_cap_px + right_cap_px) / 2; }
  float slope() const { return (right.y - left.y) / length(); }
  cv::Point2f centre() const { return (left + right) / 2; }
  float y_at(float x) const { return left.y + slope() * (x - left.x); }

  /// Its outline at `height` times that of a capital, reaching `before` and `after` pixels past its ends.
  Quad outline(float height, float before, float after) const;
};

/// Bands that stand side by side, from the left.
using Row = std::vector<Band>;

/// Sorts bands into rows from the top, joining close neighbours of one size.
std::vector<Row> rows_of(std::vector<Band> bands);

/// The value of `property` that half of the text's length exceeds. Zero with no bands.
float typical(std::vector<Band> bands, float (Band::*property)() const);

}  // namespace vision
