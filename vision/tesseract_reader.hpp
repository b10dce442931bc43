#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

#include "vision/reading.hpp"

namespace tesseract {
class TessBaseAPI;
}

namespace vision {

/// Tesseract for one language, on the calling thread alone.
class TesseractReader {
 public:
  /// Throws std::runtime_error if the language is not installed.
  explicit TesseractReader(const std::string& language);
  ~TesseractReader();

  /// Reads one line of dark text on a light, 8-bit grey ground. The box is left empty.
  TextLine read(const cv::Mat& line);

 private:
  std::unique_ptr<tesseract::TessBaseAPI> api_;
};

}  // namespace vision
