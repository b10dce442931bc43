#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "vision/band.hpp"
#include "vision/network.hpp"

namespace vision {

/// Finds text among icons, frames and graphs with the model line_finder.onnx.
class LineFinder {
 public:
  /// Looks at the picture scaled to about `pixels`, and again at a better scale if the text is small or large there.
  std::vector<Band> find(const cv::Mat& picture, double pixels);

 private:
  std::vector<Band> find_at(const cv::Mat& picture, double scale);

  Network network_{"line_finder"};
};

}  // namespace vision
