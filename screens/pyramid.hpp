#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace screens {

/// Maps a template's coordinates to a picture's. Both count from the top left edge of the first pixel.
using Pose = cv::Matx23d;

double scale_of(const Pose& pose);

/// Where a template of this size lies.
cv::Rect box_at(const Pose& pose, cv::Size size);

/// An 8-bit BGR picture and, as they are needed, its halves.
class Pyramid {
 public:
  explicit Pyramid(const cv::Mat& picture) : levels_{picture} {}

  cv::Size size() const { return levels_[0].size(); }

  /// The whole picture at a size no larger than its own.
  cv::Mat shrunk(cv::Size size);

  /// What lies under a template of size `whole` at this pose, in a grid of `size`.
  cv::Mat3f sample(const Pose& pose, cv::Size whole, cv::Size size);

 private:
  /// The smallest level whose pixels are no larger than `step` of the picture's.
  int level_for(double step);

  std::vector<cv::Mat> levels_;
};

/// A template at some resolution.
struct View {
  cv::Mat3f colours;
  cv::Mat1f cover;  // How much of each pixel counts, from 0 to 1.
  cv::Size whole;   // The template's own size.

  /// `picture` is 8-bit BGR, or BGRA in which only opaque pixels count.
  static View of(const cv::Mat& picture);

  /// With pixels `step` times as large. It is never enlarged.
  View shrunk(double step) const;

  /// Blurs colours of this view's size so that what does not count stays out of what does.
  cv::Mat3f blurred(const cv::Mat3f& picture, double sigma_px) const;

  /// The pixels that count, and lie at least this far from any that do not.
  cv::Mat1b core(int margin_px = 0) const;

  /// The root mean square of the colours' distance from their mean, for one channel.
  double deviation() const;
};

}  // namespace screens
