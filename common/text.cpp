#include "common/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <span>

namespace common {

std::u32string decode_utf8(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto used = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), text.size(), &point);
    points.push_back(used > 0 ? static_cast<char32_t>(point) : U'\uFFFD');
    text.remove_prefix(used > 0 ? used : 1);
  }
  return points;
}

std::string encode_utf8(std::u32string_view text) {
  std::string bytes;
  for (const char32_t point : text) {
    std::array<utf8proc_uint8_t, 4> buffer{};
    bytes.append(buffer.begin(), buffer.begin() + utf8proc_encode_char(point, buffer.data()));
  }
  return bytes;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
    return lower;
  }
  const auto valid = encode_utf8(decode_utf8(text));
  utf8proc_uint8_t* folded = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(valid.data()), valid.size(), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD));
  if (size < 0) throw std::runtime_error(utf8proc_errmsg(size));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  return {folded, folded + size};
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char32_t point : decode_utf8(text)) {
    const bool control = (point < 0x20 && point != '\t' && point != '\n') || (point >= 0x7F && point < 0xA0);
    if (control || point == 0xFFFE || point == 0xFFFF) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned>(point));
    } else {
      shown += encode_utf8({&point, 1});
    }
  }
  return shown;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const auto first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

size_t edit_distance(std::u32string_view a, std::u32string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto previous = row;
  auto older = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& known) {
  constexpr size_t longest_compared = 200;
  constexpr size_t most_compared = 1000;
  constexpr size_t most_listed = 24;
  if (known.empty()) return "none is defined";
  const auto typed = decode_utf8(fold(wrong.substr(0, longest_compared)));
  const std::string* closest = nullptr;
  size_t allowed = (typed.size() + 1) / 3 + 1;
  for (const auto& name : std::span(known).first(std::min(known.size(), most_compared))) {
    const auto distance = edit_distance(typed, decode_utf8(fold(name.substr(0, longest_compared))));
    if (distance < allowed) {
      allowed = distance;
      closest = &name;
    }
  }
  if (closest != nullptr) return fmt::format("did you mean '{}'?", *closest);
  const auto listed = std::min(known.size(), most_listed);
  return fmt::format("choose from {}{}", fmt::join(known.begin(), known.begin() + listed, ", "),
                     listed < known.size() ? ", ..." : "");
}

}  // namespace common
