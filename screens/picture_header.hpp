#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace screens {

struct DeclaredSize {
  int64_t width = 0;
  int64_t height = 0;
};

/// The size that a PNG, JPEG, BMP, WebP, TIFF or PNM file claims. OpenCV tells it only after decoding.
std::optional<DeclaredSize> declared_size(std::string_view bytes);

}  // namespace screens
