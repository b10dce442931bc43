#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace devices::tos {

struct DataType {
  enum class Source { image, wav, raw };

  std::string_view name;
  size_t unit_bytes = 1;
  Source source = Source::raw;
};

/// Throws Malformed, with the names that there are.
const DataType& data_type(std::string_view name);

/// The bytes that stand for a file on the wire. An image becomes 96x96 grey pixels, or 160x120 with `qqvga`.
/// Throws Malformed.
std::string load_payload(const std::filesystem::path& file, const DataType& type, bool qqvga);

/// The samples of a WAV file. Throws Malformed unless they are 16 kHz, mono, 16-bit PCM.
std::string wav_samples(std::string_view file);

}  // namespace devices::tos
