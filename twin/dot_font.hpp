#pragma once

namespace twin {

inline constexpr int dot_glyph_width = 5;
inline constexpr int dot_glyph_height = 8;  // Seven rows, and one for descenders.

/// Whether a character has a dot here. One that the font lacks is drawn as a question mark.
bool glyph_has_dot(char32_t character, int column, int row);

}  // namespace twin
