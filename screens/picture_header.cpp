#include "screens/picture_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

namespace screens {
namespace {

using MaybeSize = std::optional<DeclaredSize>;

/// Unsigned numbers in a file. Throws std::out_of_range past its end.
struct Fields {
  std::string_view bytes;
  bool big_endian = false;

  int64_t at(size_t offset, size_t length) const {
    int64_t value = 0;
    for (size_t i = 0; i < length; ++i) {
      value = value << 8 | static_cast<uint8_t>(bytes.at(offset + (big_endian ? i : length - 1 - i)));
    }
    return value;
  }
};

MaybeSize jpeg_size(const Fields& file) {
  for (size_t at = file.bytes.find('\xff', 2);; at = file.bytes.find('\xff', at)) {
    if (at == std::string_view::npos) return std::nullopt;
    const auto marker = file.at(at + 1, 1);
    const bool starts_frame = marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
    if (starts_frame) return DeclaredSize{file.at(at + 7, 2), file.at(at + 5, 2)};
    const bool has_length = marker > 1 && marker != 0xff && (marker < 0xd0 || marker > 0xd9);
    at += has_length ? 2 + file.at(at + 2, 2) : 1;
  }
}

MaybeSize bmp_size(const Fields& file) {
  constexpr int oldest_header_bytes = 12;
  if (file.at(14, 4) == oldest_header_bytes) return DeclaredSize{file.at(18, 2), file.at(20, 2)};
  const int64_t height = static_cast<int32_t>(file.at(22, 4));  // Negative if the top row comes first.
  return DeclaredSize{file.at(18, 4), std::abs(height)};
}

MaybeSize webp_size(const Fields& file) {
  constexpr int bits_14 = 0x3fff;
  const auto chunk = file.bytes.substr(8, 8);
  if (chunk == "WEBPVP8 ") return DeclaredSize{file.at(26, 2) & bits_14, file.at(28, 2) & bits_14};
  if (chunk == "WEBPVP8L") return DeclaredSize{(file.at(21, 4) & bits_14) + 1, (file.at(21, 4) >> 14 & bits_14) + 1};
  if (chunk == "WEBPVP8X") return DeclaredSize{file.at(24, 3) + 1, file.at(27, 3) + 1};
  return std::nullopt;
}

MaybeSize tiff_size(const Fields& file) {
  constexpr int width_tag = 256;
  constexpr int height_tag = 257;
  constexpr int short_type = 3;
  DeclaredSize size;
  const auto directory = file.at(4, 4);
  for (int64_t i = 0; i < file.at(directory, 2); ++i) {
    const auto entry = directory + 2 + 12 * i;
    const auto value = file.at(entry + 8, file.at(entry + 2, 2) == short_type ? 2 : 4);
    if (file.at(entry, 2) == width_tag) size.width = std::max(size.width, value);
    if (file.at(entry, 2) == height_tag) size.height = std::max(size.height, value);
  }
  return size;
}

MaybeSize pnm_size(std::string_view text) {
  std::array<int64_t, 2> sides{};
  text.remove_prefix(2);
  for (auto& side : sides) {
    text = text.substr(text.find_first_not_of(" \t\r\n"));
    while (text.starts_with('#')) text = text.substr(text.find_first_not_of(" \t\r\n", text.find_first_of("\r\n")));
    const auto [end, error] = std::from_chars(text.begin(), text.end(), side);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.begin());
  }
  return DeclaredSize{sides[0], sides[1]};
}

MaybeSize size_by_format(std::string_view bytes) {
  using namespace std::string_view_literals;
  const Fields big{bytes, true};
  const Fields little{bytes, false};
  if (bytes.starts_with("\x89PNG")) return DeclaredSize{big.at(16, 4), big.at(20, 4)};
  if (bytes.starts_with("\xff\xd8")) return jpeg_size(big);
  if (bytes.starts_with("BM")) return bmp_size(little);
  if (bytes.starts_with("RIFF")) return webp_size(little);
  if (bytes.starts_with("II*\0"sv)) return tiff_size(little);
  if (bytes.starts_with("MM\0*"sv)) return tiff_size(big);
  if (bytes.starts_with('P') && bytes.at(1) >= '1' && bytes.at(1) <= '6') return pnm_size(bytes);
  return std::nullopt;
}

}  // namespace

std::optional<DeclaredSize> declared_size(std::string_view bytes) {
  try {
    const auto size = size_by_format(bytes);
    return size && size->width > 0 && size->height > 0 ? size : std::nullopt;
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

}  // namespace screens
