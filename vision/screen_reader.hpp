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

/// Why the picture as a whole shows nothing, or an empty string.
std::string camera_problem(const cv::Mat& frame);

/// Why the lines allow no conclusion, or an empty string.
std::string screen_problem(const std::vector<TextLine>& lines);

/// Whether text in this language can be read with what is installed.
bool language_installed(const std::string& language);

}  // namespace vision
