#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "common/geometry.hpp"
#include "twin/touch_page.hpp"

namespace twin {

enum class DisplayKind {
  dot_matrix,  // 128 x 64 dots: 21 characters on up to 7 lines.
  colour_tft,  // DejaVu Sans.
  touch,       // DejaVu Serif. The lines take the top 40%, and a keypad the rest.
  touch_wide,  // These two show a TouchPage as well.
  touch_tall,
};

/// What a display shows. With no lines it is dark.
using Screen = std::vector<std::string>;

inline bool shows_pages(DisplayKind kind) {
  return kind == DisplayKind::touch_wide || kind == DisplayKind::touch_tall;
}

common::Vec2 display_size_mm(DisplayKind kind);

/// The lit surface of a display, in BGR, with the lines centred.
cv::Mat paint_display(DisplayKind kind, const Screen& lines, const TouchPage& page = {});

}  // namespace twin
