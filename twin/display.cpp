#include "twin/display.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "common/text.hpp"
#include "twin/dot_font.hpp"
#include "twin/touch_screen.hpp"
#include "twin/typeface.hpp"

namespace twin {
namespace {

constexpr int painted_px_per_mm = 8;

cv::Mat blank_display(DisplayKind kind, const cv::Scalar& colour) {
  const common::Vec2 size = display_size_mm(kind) * painted_px_per_mm;
  return {cvRound(size.y), cvRound(size.x), CV_8UC3, colour};
}

cv::Mat paint_dot_matrix(const Screen& lines) {
  constexpr int dot_px = 4;
  constexpr int advance = dot_glyph_width + 1;
  const cv::Rect dots(0, 0, 128, 64);
  cv::Mat picture(dots.size() * dot_px, CV_8UC3, cv::Scalar(140, 190, 165));
  const int count = static_cast<int>(lines.size());
  const int pitch = std::clamp(dots.height / count, dot_glyph_height + 1, 14);
  int top = (dots.height - pitch * (count - 1) - dot_glyph_height) / 2;
  for (const std::string& line : lines) {
    const std::u32string characters = common::decode_utf8(line);
    int left = std::max(1, (dots.width - advance * static_cast<int>(characters.size()) + 1) / 2);
    for (const char32_t character : characters) {
      for (int index = 0; index < dot_glyph_width * dot_glyph_height; ++index) {
        const cv::Point in_glyph(index % dot_glyph_width, index / dot_glyph_width);
        const cv::Point at = cv::Point(left, top) + in_glyph;
        if (!dots.contains(at) || !glyph_has_dot(character, in_glyph.x, in_glyph.y)) continue;
        // The gap between dots is narrower than a painted pixel, so it shows as a paler rim.
        cv::rectangle(picture, cv::Rect(at * dot_px, cv::Size(dot_px, dot_px)), {80, 100, 80}, cv::FILLED);
        cv::rectangle(picture, cv::Rect(at * dot_px, cv::Size(dot_px - 1, dot_px - 1)), {45, 45, 30}, cv::FILLED);
      }
      left += advance;
    }
    top += pitch;
  }
  return picture;
}

void draw_lines(cv::Mat picture, Typeface& typeface, const Screen& lines, int size_px, cv::Vec3b colour) {
  const int count = static_cast<int>(lines.size());
  const int pitch = std::min(size_px * 3 / 2, (picture.rows - 16) / count);
  for (int index = 0; index < count; ++index) {
    const cv::Point centre(picture.cols / 2, (picture.rows + pitch * (2 * index + 1 - count)) / 2);
    typeface.draw(picture, lines[index], centre, std::clamp(pitch * 3 / 4, 1, size_px), picture.cols - 48, colour);
  }
}

cv::Mat paint_colour_tft(const Screen& lines) {
  thread_local Typeface sans(SANS_FONT_FILE);
  cv::Mat picture = blank_display(DisplayKind::colour_tft, {135, 70, 25});
  picture.rowRange(0, 22).setTo(cv::Scalar(175, 115, 45));
  draw_lines(picture, sans, lines, 42, {250, 248, 245});
  return picture;
}

/// The buttons lie where config/twin/touch.yaml has its keys.
void draw_keypad(cv::Mat& picture, Typeface& typeface) {
  const auto button = [&](const std::string& label, int x_mm, int y_mm, int width_mm, const cv::Scalar& colour) {
    const cv::Point centre = cv::Point(8 + x_mm, 26 - y_mm) * painted_px_per_mm;
    const cv::Point half = cv::Point(width_mm, 8) * (painted_px_per_mm / 2);
    cv::rectangle(picture, centre - half, centre + half, colour, cv::FILLED);
    typeface.draw(picture, label, centre, 30, 2 * half.x - 8, {40, 35, 30});
  };
  for (int index = 0; index < 10; ++index) {
    button(std::to_string((index + 1) % 10), index % 5 * 13, index / 5 * -10, 11, {205, 195, 190});
  }
  button("Stop", 0, -20, 11, {95, 95, 230});
  button("Clear", 26, -20, 11, {90, 210, 235});
  button("OK", 52, -20, 11, {110, 195, 100});
}

cv::Mat paint_touch(const Screen& lines) {
  thread_local Typeface serif(SERIF_FONT_FILE);
  cv::Mat picture = blank_display(DisplayKind::touch, {228, 226, 222});
  draw_lines(picture.rowRange(0, picture.rows * 2 / 5), serif, lines, 40, {45, 30, 25});
  draw_keypad(picture, serif);
  return picture;
}

}  // namespace

common::Vec2 display_size_mm(DisplayKind kind) {
  static constexpr std::array<common::Vec2, 5> sizes{{{56, 27.6}, {56, 42}, {68, 52}, {70, 42}, {40.5, 54}}};
  return sizes.at(static_cast<size_t>(kind));
}

cv::Mat paint_display(DisplayKind kind, const Screen& lines, const TouchPage& page) {
  if (lines.empty()) return blank_display(kind, {30, 34, 30});
  if (shows_pages(kind)) {
    cv::Mat picture = blank_display(kind, {});
    cv::resize(paint_touch_page(kind, lines, page), picture, picture.size(), 0, 0, cv::INTER_AREA);
    return picture;
  }
  if (kind == DisplayKind::dot_matrix) return paint_dot_matrix(lines);
  return kind == DisplayKind::colour_tft ? paint_colour_tft(lines) : paint_touch(lines);
}

}  // namespace twin
