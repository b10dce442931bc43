#include "vision/symbols.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <functional>

#include "common/text.hpp"

namespace vision {
namespace {

/// Appends the folded form of `points`, which may be longer: ß becomes ss.
void append_symbols(Symbols& symbols, const std::u32string& points, const std::vector<bool>& doubts) {
  Symbol next{.gap = Symbol::Gap::new_line};
  for (size_t i = 0; i < points.size(); ++i) {
    for (const char32_t point : common::decode_utf8(common::fold(common::encode_utf8(points.substr(i, 1))))) {
      if (point <= U' ') {
        next.gap = std::max(next.gap, Symbol::Gap::space);
        next.gap_doubted = doubts[i];
      } else {
        symbols.push_back({point, next.gap, doubts[i], next.gap_doubted});
        next = {};
      }
    }
  }
}

/// Doubts the digits on which the readers differ.
void doubt_disputed_digits(const std::u32string& text, const std::u32string& theirs, std::vector<bool>& doubts) {
  std::vector<size_t> ours;
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_digit(text[i])) ours.push_back(i);
  }
  if (ours.size() != theirs.size()) {
    // Nothing tells where a digit was lost or gained.
    for (size_t i = 0; i < text.size(); ++i) doubts[i] = doubts[i] || ours.empty() || is_digit(text[i]);
    return;
  }
  for (size_t i = 0; i < ours.size(); ++i) {
    if (text[ours[i]] != theirs[i]) doubts[ours[i]] = true;
  }
}

}  // namespace

bool is_digit(char32_t point) {
  return utf8proc_category(point) == UTF8PROC_CATEGORY_ND;
}

bool is_letter(char32_t point) {
  const auto category = utf8proc_category(point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ME;
}

std::u32string digits_in(std::string_view text) {
  auto digits = common::decode_utf8(text);
  std::erase_if(digits, std::not_fn(is_digit));
  return digits;
}

std::vector<bool> doubts_of(const TextLine& line) {
  const auto points = common::decode_utf8(line.text);
  std::vector<bool> doubts(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    doubts[i] = (i < line.certainty.size() ? line.certainty[i] : line.confidence) < least_certainty;
  }
  if (line.second_reading) doubt_disputed_digits(points, digits_in(*line.second_reading), doubts);
  return doubts;
}

Symbols symbols_of(std::string_view text) {
  const auto points = common::decode_utf8(common::fold(text));
  Symbols symbols;
  append_symbols(symbols, points, std::vector<bool>(points.size()));
  return symbols;
}

Symbols symbols_of(const TextLine& line) {
  Symbols symbols;
  append_symbols(symbols, common::decode_utf8(line.text), doubts_of(line));
  return symbols;
}

}  // namespace vision
