#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

#include "screens/screen.hpp"

namespace screens {

/// Use one per thread.
class ScreenParser {
 public:
  ScreenParser();
  ~ScreenParser();

  /// From a screenshot or a rectified display, in 8-bit BGR. `language` is Tesseract's name for it.
  Screen parse(const cv::Mat& picture, const std::string& language = "eng");

 private:
  struct Engines;
  std::unique_ptr<Engines> engines_;
};

}  // namespace screens
