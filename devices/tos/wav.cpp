#include <fmt/core.h>

#include "devices/bytes.hpp"
#include "devices/tos/payload.hpp"

namespace devices::tos {
namespace {

void check_wav_format(std::string_view chunk) {
  constexpr uint64_t pcm = 1;
  constexpr uint64_t extensible = 0xFFFE;
  ByteReader format(chunk, "its format");
  auto encoding = format.little_endian(2);
  const auto channels = format.little_endian(2);
  const auto rate_hz = format.little_endian(4);
  format.take(6);
  const auto bits = format.little_endian(2);
  if (encoding == extensible) {
    format.take(8);
    encoding = format.little_endian(2);
  }
  if (encoding == pcm && channels == 1 && rate_hz == 16000 && bits == 16) return;
  throw Malformed(fmt::format("it has {} channels of {}-bit {} at {} Hz; convert it to mono 16-bit PCM at 16000 Hz",
                              channels, bits, encoding == pcm ? "PCM" : "non-PCM samples", rate_hz));
}

}  // namespace

std::string wav_samples(std::string_view file) {
  if (file.size() < 12 || !file.starts_with("RIFF") || file.substr(8, 4) != "WAVE") {
    throw Malformed("it is not a WAV file");
  }
  ByteReader reader(file.substr(12), "it");
  for (bool has_format = false;;) {
    const auto name = reader.take(4);
    const auto chunk = reader.take(reader.little_endian(4));
    if (name == "data" && !has_format) throw Malformed("its samples come before their format");
    if (name == "data") return std::string(chunk);
    if (name == "fmt ") check_wav_format(chunk);
    has_format = has_format || name == "fmt ";
    reader.take(chunk.size() % 2);
  }
}

}  // namespace devices::tos
