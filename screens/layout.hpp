#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "screens/labels.hpp"
#include "screens/segments.hpp"

namespace screens {

/// A plate, or the screen itself, with what lies directly on it.
struct Surface {
  Plate plate;
  std::vector<Label> labels;
  std::vector<Surface> surfaces;
};

/// Nests the plates of an 8-bit BGR picture, reads each, and prunes those that only frame another.
Surface lay_out(vision::TextReader& reader, const cv::Mat& picture, const std::string& language);

}  // namespace screens
