#include "devices/bytes.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <charconv>

#include "common/files.hpp"

namespace devices {

std::string_view ByteReader::take(uint64_t count) {
  if (count > rest_.size()) throw Malformed(fmt::format("{} is cut short", what_));
  const auto taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

uint64_t ByteReader::big_endian(size_t count) {
  uint64_t value = 0;
  for (const unsigned char byte : take(count)) value = value << 8 | byte;
  return value;
}

uint64_t ByteReader::little_endian(size_t count) {
  uint64_t value = 0;
  for (int shift = 0; const unsigned char byte : take(count)) value |= uint64_t{byte} << 8 * shift++;
  return value;
}

std::string little_endian(uint64_t value, size_t count) {
  std::string bytes;
  for (; bytes.size() < count; value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

std::string big_endian(uint64_t value, size_t count) {
  const auto bytes = little_endian(value, count);
  return {bytes.rbegin(), bytes.rend()};
}

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return text;
}

std::string from_hex(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; (at = text.find_first_not_of(" \n", at)) != std::string_view::npos; at += 2) {
    const auto pair = text.substr(at, 2);
    uint8_t byte = 0;
    if (std::from_chars(pair.begin(), pair.end(), byte, 16).ptr - pair.begin() != 2) {
      throw Malformed("write bytes as pairs of hex digits, like '1b 5b 41'");
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string read_bytes(const std::filesystem::path& file) {
  constexpr uintmax_t largest_megabytes = 8;
  try {
    return common::read_file(file, largest_megabytes);
  } catch (const common::FileError& error) {
    throw Malformed(error.what());
  }
}

}  // namespace devices
