#pragma once

#include "screens/match.hpp"
#include "screens/proposals.hpp"

namespace screens {

/// Moves a pose to where a template fits best, to a fraction of a pixel, by Gauss-Newton steps.
class Aligner {
 public:
  /// It works at about this many pixels. If `options` allow more than one scale, it also stretches and turns a little.
  Aligner(const View& wanted, double pixels, const MatchOptions& options);

  Proposal aligned(Pyramid& picture, Pose pose) const;

 private:
  /// The likeness at a pose, and the step to a better one in the view's pixels.
  std::pair<double, cv::Vec6d> compare(Pyramid& picture, const Pose& pose) const;
  Pose moved(const Pose& pose, const cv::Vec6d& step, cv::Size picture) const;

  View view_;
  cv::Mat1b core_;
  cv::Vec3f mean_;
  double variance_ = 0;
  MatchOptions options_;
};

}  // namespace screens
