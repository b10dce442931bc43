#include "twin/typeface.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <stdexcept>

#include "common/text.hpp"

namespace twin {
namespace {

void blend_glyph(cv::Mat& picture, const FT_Bitmap& glyph, cv::Point corner, cv::Vec3b colour) {
  const cv::Rect whole(corner.x, corner.y, static_cast<int>(glyph.width), static_cast<int>(glyph.rows));
  const cv::Rect seen = whole & cv::Rect({}, picture.size());
  for (int y = seen.y; y < seen.br().y; ++y) {
    for (int x = seen.x; x < seen.br().x; ++x) {
      const int ink = glyph.buffer[(y - corner.y) * glyph.pitch + x - corner.x];
      auto& pixel = picture.at<cv::Vec3b>(y, x);
      for (int channel = 0; channel < 3; ++channel) pixel[channel] += (colour[channel] - pixel[channel]) * ink / 255;
    }
  }
}

}  // namespace

Typeface::Typeface(const std::string& file) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::runtime_error("cannot start FreeType");
  library_.reset(library, FT_Done_FreeType);
  FT_Face face = nullptr;
  if (FT_New_Face(library, file.c_str(), 0, &face) != 0) {
    throw std::runtime_error("the twin cannot read the font " + file + "; install fonts-dejavu-core");
  }
  face_.reset(face, FT_Done_Face);
}

int Typeface::width_px(const std::u32string& text, int size_px) {
  FT_Set_Pixel_Sizes(face_.get(), 0, size_px);
  FT_Pos width = 0;
  for (const char32_t character : text) {
    if (FT_Load_Char(face_.get(), character, FT_LOAD_NO_HINTING) == 0) width += face_->glyph->advance.x;
  }
  return static_cast<int>(width / 64);
}

void Typeface::draw(cv::Mat& picture, std::string_view text, cv::Point centre, int size_px, int room_px,
                    cv::Vec3b colour) {
  const std::u32string characters = common::decode_utf8(text);
  if (const int width = width_px(characters, size_px); width > room_px)
    size_px = std::max(1, size_px * room_px / width);
  FT_Pos pen = (centre.x - width_px(characters, size_px) / 2) * 64L;
  const int baseline = centre.y + size_px * 36 / 100;  // Half a capital's height.
  for (const char32_t character : characters) {
    if (FT_Load_Char(face_.get(), character, FT_LOAD_NO_HINTING | FT_LOAD_RENDER) != 0) continue;
    const FT_GlyphSlotRec& glyph = *face_->glyph;
    const cv::Point corner(static_cast<int>(pen / 64) + glyph.bitmap_left, baseline - glyph.bitmap_top);
    blend_glyph(picture, glyph.bitmap, corner, colour);
    pen += glyph.advance.x;
  }
}

}  // namespace twin
