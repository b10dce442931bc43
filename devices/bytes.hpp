#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace devices {

/// Bytes that break the rules of their protocol or file format.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Takes bytes off the front of a view. Throws Malformed where there are too few.
class ByteReader {
 public:
  /// `what` names the whole in messages: "a BSON document".
  ByteReader(std::string_view bytes, const char* what) : rest_(bytes), what_(what) {}

  std::string_view take(uint64_t count);
  uint64_t big_endian(size_t count);
  uint64_t little_endian(size_t count);
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  const char* what_;
};

std::string big_endian(uint64_t value, size_t count);
std::string little_endian(uint64_t value, size_t count);
std::string base64(std::string_view bytes);
/// Pairs of hex digits, with any spaces between them. Throws Malformed.
std::string from_hex(std::string_view text);

/// A whole file of at most 8 MB. Throws Malformed.
std::string read_bytes(const std::filesystem::path& file);

}  // namespace devices
