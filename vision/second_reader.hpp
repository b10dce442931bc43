#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "vision/tesseract_reader.hpp"

namespace vision {

/// Tesseract's reading of a line picture that the model read as `first`, or nothing if Tesseract cannot read it.
std::optional<std::string> second_reading(TesseractReader& tesseract, const cv::Mat1f& picture,
                                          const std::string& first);

}  // namespace vision
