#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace common {

struct Decoded {
  std::string text;  // Up to the first byte that does not belong to the encoding.
  bool complete = true;
};

/// Nothing if iconv does not know the encoding.
std::optional<Decoded> to_utf8(std::string_view bytes, const std::string& encoding);

}  // namespace common
