#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "vision/reading.hpp"

namespace vision {

/// Reads text on displays. Use one per thread. Pictures are 8-bit BGR.
class ScreenReader {
 public:
  ScreenReader();
  ~ScreenReader();

  /// Any photograph of a display, with no hints but the language.
  Reading read_photo(const cv::Mat& photo, const std::string& language = "eng");

  /// A frame from a rig's camera.
  Reading read_display(const cv::Mat& frame, const DisplaySetup& setup);

 private:
  struct Engines;
  std::unique_ptr<Engines> engines_;
};

/// Whether text in this language can be read with what is installed.
bool language_installed(const std::string& language);

}  // namespace vision
