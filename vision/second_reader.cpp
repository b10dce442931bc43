#include "vision/second_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "common/text.hpp"
#include "vision/line_picture.hpp"
#include "vision/symbols.hpp"

// Tesseract misreads about one dot-matrix amount in four, most often a slashed 0 as 6 or 8. It is then unsure, or
// changes its mind when the print changes a little, so an objection counts only if it is sure and steady.
namespace vision {
namespace {

bool sure_of_its_digits(const TextLine& line) {
  constexpr float sure = 0.8F;
  const auto points = common::decode_utf8(line.text);
  for (size_t i = 0; i < points.size(); ++i) {
    if (is_digit(points[i]) && line.certainty[i] < sure) return false;
  }
  return !digits_in(line.text).empty();
}

std::optional<std::string> second_reading(TesseractReader& tesseract, const cv::Mat1f& picture,
                                          const std::u32string& digits) {
  constexpr std::array<Print, 3> prints{
      {{.blur_px = 1, .width = 0.85}, {.blur_px = 1.3, .weight = 1.4}, {.blur_px = 0.4}}};
  std::optional<std::string> objection;
  for (const auto& print : prints) {
    const auto line = tesseract.read(as_print(picture, print));
    if (digits_in(line.text) == digits) return line.text;
    if (!sure_of_its_digits(line) || (objection && digits_in(*objection) != digits_in(line.text))) return std::nullopt;
    objection = line.text;
  }
  return objection;
}

}  // namespace

void check_digits(TesseractReader& tesseract, const cv::Mat1f& picture, TextLine& line) {
  line.second_reading = second_reading(tesseract, picture, digits_in(line.text));
  if (line.second_reading) return;
  const auto points = common::decode_utf8(line.text);
  for (size_t i = 0; i < points.size(); ++i) {
    if (!is_digit(points[i])) continue;
    line.certainty[i] = std::pow(line.certainty[i], 4.F);
    line.confidence = std::min<double>(line.confidence, line.certainty[i]);
  }
}

void check_letters(TesseractReader& tesseract, const cv::Mat1f& picture, TextLine& line) {
  constexpr float odds_gained = 3;
  const auto second = tesseract.read(as_print(picture, {}));
  if (!std::ranges::equal(symbols_of(second.text), symbols_of(line.text), {}, &Symbol::point, &Symbol::point)) return;
  const auto points = common::decode_utf8(line.text);
  line.confidence = 1;
  for (size_t i = 0; i < points.size(); ++i) {
    auto& certainty = line.certainty[i];
    if (is_letter(points[i])) certainty = odds_gained * certainty / (odds_gained * certainty + 1 - certainty);
    if (points[i] != U' ') line.confidence = std::min<double>(line.confidence, certainty);
  }
}

}  // namespace vision
