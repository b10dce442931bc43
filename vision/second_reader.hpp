#pragma once

#include <opencv2/core/mat.hpp>

#include "vision/reading.hpp"
#include "vision/tesseract_reader.hpp"

namespace vision {

/// Has Tesseract check the digits of a line that the model read from `picture`. It confirms them or objects, which
/// sets `second_reading`, or it cannot read the line, and then the digits count as less certain.
void check_digits(TesseractReader& tesseract, const cv::Mat1f& picture, TextLine& line);

/// If Tesseract, unprompted, spells the whole line as the model does, the line's letters count as more certain.
void check_letters(TesseractReader& tesseract, const cv::Mat1f& picture, TextLine& line);

}  // namespace vision
