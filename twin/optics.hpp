#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "common/geometry.hpp"
#include "twin/random.hpp"

namespace twin {

inline constexpr int frame_width_px = 640;
inline constexpr int frame_height_px = 480;
inline constexpr double frame_px_per_mm = 8;
/// How bad the rig's own cameras are, from 0 (nearly ideal) to 1 (barely usable).
inline constexpr double usual_degradation = 0.3;

/// A flat thing under the camera, in millimetres from the middle of the view. Y grows up the picture.
struct Patch {
  common::Area area;
  cv::Scalar colour;
  cv::Mat picture;  // Replaces the colour, if there is one.
};

/// One camera's lens, mounting and sensor.
class Optics {
 public:
  Optics(Random random, double degradation);

  /// The patches, later over earlier, with this camera's tilt, blur and glare.
  cv::Mat project(const std::vector<Patch>& patches) const;
  /// A copy with sensor noise, which does not repeat within a million frames.
  cv::Mat expose(const cv::Mat& projected);

 private:
  std::vector<cv::Point2f> corners_px(const common::Area& area) const;

  double degradation_;
  cv::Mat tilt_;
  cv::Mat glare_;
  size_t noise_offset_;
};

}  // namespace twin
