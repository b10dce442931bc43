#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vision/reading.hpp"

namespace vision {

/// A visible character as compared: case folded, with the spacing before it and the doubt about it.
struct Symbol {
  enum class Gap : std::uint8_t { none, space, new_line };
  char32_t point = 0;
  Gap gap = Gap::none;
  bool doubted = false;
  bool gap_doubted = false;
};

using Symbols = std::vector<Symbol>;

bool is_digit(char32_t point);
bool is_letter(char32_t point);
std::u32string digits_in(std::string_view text);

/// Of text that is not in doubt.
Symbols symbols_of(std::string_view text);

/// Doubted are those read with too little certainty, and the digits that the second reader disputes.
Symbols symbols_of(const TextLine& line);

/// For each code point of the line's text, whether it is doubted in that way.
std::vector<bool> doubts_of(const TextLine& line);

}  // namespace vision
