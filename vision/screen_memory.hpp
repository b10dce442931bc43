#pragma once

#include <list>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "vision/reading.hpp"

namespace vision {

/// Recent screens that were read beyond doubt, so that an unchanged one is not read again.
class ScreenMemory {
 public:
  /// The reading of a frame that differs from this one by noise alone.
  std::optional<Reading> recall(const cv::Mat& frame, const DisplaySetup& setup);

  /// `area` is the part of the frame that was read, and `cap_px` the height of its smallest capitals.
  void remember(const cv::Mat& frame, const DisplaySetup& setup, const Reading& reading, cv::Rect area, float cap_px);

 private:
  struct Screen {
    DisplaySetup setup;
    cv::Size frame_size;
    cv::Rect area;
    int dot_px = 1;
    cv::Mat smoothed;
    double tolerance = 0;
    Reading reading;

    bool shown_in(const cv::Mat& frame) const;
  };
  std::list<Screen> screens_;  // The last used first.
};

}  // namespace vision
