#include "vision/second_reader.hpp"

#include <algorithm>
#include <iterator>

#include "common/text.hpp"
#include "vision/line_picture.hpp"
#include "vision/symbols.hpp"

namespace vision {

std::optional<std::string> second_reading(TesseractReader& tesseract, const cv::Mat1f& picture,
                                          const std::string& first) {
  std::optional<std::string> objection;
  for (const double blur_px : {0.9, 0.4, 1.3}) {
    const auto line = tesseract.read(as_print(picture, blur_px));
    if (digits_in(line.text) == digits_in(first)) return line.text;
    if (line.confidence < 0.9 || (objection && digits_in(*objection) != digits_in(line.text))) return std::nullopt;
    objection = line.text;
  }
  return objection;
}

}  // namespace vision
