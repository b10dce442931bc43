#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "vision/network.hpp"
#include "vision/reading.hpp"

namespace vision {

/// Reads line pictures with the model line_reader.onnx. It has no dictionary.
class LineReader {
 public:
  LineReader();

  /// A line for each picture, with empty boxes. Where there is no text, the confidence says how sure that is.
  std::vector<TextLine> read(const std::vector<cv::Mat1f>& pictures, const std::string& language = "eng");

  /// Whether the model has the letters of this language, given by Tesseract's name for it.
  static bool knows(const std::string& language);

 private:
  Network network_{"line_reader"};
  std::u32string characters_;  // By output of the model. The first stands for no character.
};

}  // namespace vision
