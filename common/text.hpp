#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace common {

/// The code points of UTF-8 text. A byte that is not UTF-8 becomes U+FFFD.
std::u32string decode_utf8(std::string_view text);
std::string encode_utf8(std::u32string_view text);

/// Text as compared: lower case, composed, with look-alikes such as the no-break space made plain.
std::string fold(std::string_view text);

/// Valid UTF-8 that is safe on a terminal and in XML: control characters but tab and newline are written as `\x1b`.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Levenshtein distance, with a swap of neighbours counting as one.
size_t edit_distance(std::u32string_view a, std::u32string_view b);

/// "did you mean 'green'?" if one of `known` is close to `wrong`; otherwise a list of them.
std::string suggest(std::string_view wrong, const std::vector<std::string>& known);

}  // namespace common
