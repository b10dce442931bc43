#include "twin/touch_screen.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "twin/typeface.hpp"

namespace twin {
namespace {

using PageKind = TouchPage::Kind;

struct Theme {
  cv::Scalar background;
  cv::Scalar ink;
  cv::Scalar key;
  cv::Scalar dialog;
  int corner_px = 0;
  bool bold = false;
};

/// In the display's pixels.
struct Layout {
  cv::Size size;
  int text_px = 0;
  cv::Rect messages;  // Beside the keypad.
  cv::Rect first_key;
  cv::Point key_pitch;
  int last_digit_column = 0;
  cv::Rect cancel;
  cv::Rect clear;
  cv::Rect ok;
  cv::Rect add_tip;
  cv::Rect dialog;
  cv::Rect title;
  std::array<cv::Rect, 4> tips;
  cv::Rect slider;
  Theme theme;
};

const Layout& layout_of(DisplayKind kind) {
  static const Layout wide{
      .size = {800, 480},
      .text_px = 44,
      .messages = {16, 30, 384, 230},
      .first_key = {420, 28, 108, 94},
      .key_pitch = {122, 110},
      .last_digit_column = 1,
      .cancel = {28, 378, 184, 74},
      .clear = {420, 358, 108, 94},
      .ok = {664, 358, 108, 94},
      .add_tip = {100, 272, 216, 74},
      .dialog = {90, 60, 620, 360},
      .title = {110, 80, 580, 70},
      .tips = {{{118, 172, 118, 90}, {252, 172, 118, 90}, {386, 172, 118, 90}, {520, 172, 162, 90}}},
      .slider = {118, 300, 564, 88},
      .theme = {{222, 218, 214}, {45, 32, 26}, {196, 172, 150}, {236, 234, 232}, 14, false}};
  static const Layout tall{.size = {360, 480},
                           .text_px = 32,
                           .messages = {12, 12, 336, 126},
                           .first_key = {12, 150, 64, 68},
                           .key_pitch = {72, 82},
                           .last_digit_column = 2,
                           .cancel = {228, 150, 120, 68},
                           .clear = {228, 232, 120, 68},
                           .ok = {228, 314, 120, 150},
                           .add_tip = {12, 396, 136, 68},
                           .dialog = {30, 84, 300, 330},
                           .title = {40, 96, 280, 56},
                           .tips = {{{48, 162, 124, 64}, {188, 162, 124, 64}, {48, 242, 124, 64}, {188, 242, 124, 64}}},
                           .slider = {48, 330, 264, 62},
                           .theme = {{84, 58, 48}, {240, 240, 236}, {150, 104, 92}, {104, 76, 60}, 4, true}};
  return kind == DisplayKind::touch_wide ? wide : tall;
}

struct Widget {
  std::string name;
  std::string label;
  cv::Rect box;
  std::optional<cv::Scalar> accent;  // Its label is then white.
};

/// Those of the page itself, which a dialog covers.
std::vector<Widget> page_widgets(const Layout& layout, const TouchPage& page) {
  const Widget cancel{"red", in_language(page.language, {"Cancel", "Peru", "Avbryt"}), layout.cancel, {{60, 56, 190}}};
  if (page.kind == PageKind::cancellable) {
    Widget alone = cancel;
    alone.box = {layout.size.width / 2 - 100, layout.size.height - 110, 200, 76};
    return {alone};
  }
  if (page.kind != PageKind::keypad && page.kind != PageKind::amount && page.kind != PageKind::tip_dialog) return {};
  std::vector<Widget> widgets{cancel,
                              {"yellow", in_language(page.language, {"Clear", "Korjaa", "Rensa"}), layout.clear},
                              {"green", "OK", layout.ok, {{64, 140, 40}}}};
  for (int index = 0; index < 10; ++index) {
    const cv::Point cell(index < 9 ? index % 3 : layout.last_digit_column, index / 3);
    const std::string digit(1, page.digits.at(index));
    widgets.push_back(
        {digit, digit, layout.first_key + cv::Point(cell.x * layout.key_pitch.x, cell.y * layout.key_pitch.y)});
  }
  if (page.kind == PageKind::keypad) return widgets;
  widgets.push_back({"add-tip",
                     in_language(page.language, {"Add tip", "Anna tippi", "Ge dricks"}),
                     layout.add_tip,
                     {{190, 110, 30}}});
  return widgets;
}

std::vector<Widget> dialog_widgets(const Layout& layout, const TouchPage& page) {
  return {{"tip-10", "10%", layout.tips[0]},
          {"tip-15", "15%", layout.tips[1]},
          {"tip-20", "20%", layout.tips[2]},
          {"no-tip", in_language(page.language, {"No tip", "Ei tippiä", "Ingen"}), layout.tips[3]}};
}

cv::Rect knob_of(const Layout& layout) {
  return {layout.slider.tl(), cv::Size(layout.slider.height, layout.slider.height)};
}

/// The slider's far half, where its label stands.
cv::Rect goal_of(const Layout& layout) {
  const cv::Rect& slider = layout.slider;
  return {slider.x + slider.width * 9 / 20, slider.y, slider.width * 11 / 20, slider.height};
}

class PagePainter {
 public:
  PagePainter(const Layout& layout, const TouchPage& page)
      : layout_(layout), theme_(layout.theme), page_(page), picture_(layout.size, CV_8UC3, theme_.background) {}

  cv::Mat paint(const Screen& lines) {
    const std::vector<Widget> widgets = page_widgets(layout_, page_);
    const cv::Size size = layout_.size;
    const bool has_icon = page_.kind == PageKind::success || page_.kind == PageKind::failure;
    const cv::Rect middle(16, has_icon ? size.height * 2 / 5 : size.height / 4, size.width - 32, size.height / 2);
    messages(lines, widgets.size() > 1 ? layout_.messages : middle);
    if (has_icon) verdict_icon();
    for (const Widget& widget : widgets) button(widget);
    if (page_.kind == PageKind::tip_dialog) dialog();
    return picture_;
  }

 private:
  static cv::Scalar white() { return cv::Scalar::all(248); }

  void text(const std::string& text, cv::Rect box, int size_px, const cv::Scalar& colour) {
    thread_local Typeface regular(SANS_FONT_FILE);
    thread_local Typeface bold(BOLD_FONT_FILE);
    (theme_.bold ? bold : regular)
        .draw(picture_, text, (box.tl() + box.br()) / 2, size_px, box.width - 16,
              cv::Vec3b(colour[0], colour[1], colour[2]));
  }

  void plate(cv::Rect box, const cv::Scalar& colour, int radius) {
    cv::rectangle(picture_, box + cv::Point(radius, 0) - cv::Size(2 * radius, 0), colour, cv::FILLED);
    cv::rectangle(picture_, box + cv::Point(0, radius) - cv::Size(0, 2 * radius), colour, cv::FILLED);
    for (const int x : {box.x + radius, box.br().x - radius - 1}) {
      for (const int y : {box.y + radius, box.br().y - radius - 1})
        cv::circle(picture_, {x, y}, radius, colour, cv::FILLED);
    }
  }

  /// A white line through points that are given in hundredths of `box`.
  void mark(cv::Rect box, std::vector<cv::Point> points) {
    for (cv::Point& point : points) point = box.tl() + point * box.width / 100;
    cv::polylines(picture_, points, false, white(), box.width / 9, cv::LINE_AA);
  }

  void messages(const Screen& lines, cv::Rect area) {
    const int count = static_cast<int>(lines.size());
    const int pitch = std::min(layout_.text_px * 3 / 2, area.height / count);
    cv::Rect row(area.x, area.y + (area.height - pitch * count) / 2, area.width, pitch);
    for (const std::string& line : lines) {
      text(line, row, std::min(layout_.text_px, pitch * 3 / 4), theme_.ink);
      row.y += pitch;
    }
  }

  void verdict_icon() {
    const int side = layout_.text_px * 5 / 2;
    const cv::Rect box((layout_.size.width - side) / 2, layout_.size.height * 2 / 5 - side, side, side);
    const bool success = page_.kind == PageKind::success;
    plate(box, success ? cv::Scalar(70, 160, 40) : cv::Scalar(56, 52, 200), side / 8);
    if (success) return mark(box, {{24, 52}, {43, 71}, {77, 30}});
    mark(box, {{28, 28}, {72, 72}});
    mark(box, {{28, 72}, {72, 28}});
  }

  /// A disabled widget fades most of the way into what it stands on.
  cv::Scalar shade(const std::string& name, const cv::Scalar& colour) const {
    return page_.disabled.contains(name) ? colour * 0.3 + ground_ * 0.7 : colour;
  }

  void button(const Widget& widget) {
    plate(widget.box, shade(widget.name, widget.accent.value_or(theme_.key)), theme_.corner_px);
    const int size_px = widget.label.size() == 1 ? layout_.text_px : layout_.text_px * 4 / 5;
    text(widget.label, widget.box, size_px, shade(widget.name, widget.accent ? white() : theme_.ink));
  }

  void dialog() {
    picture_ *= 0.45;
    ground_ = theme_.dialog;
    plate(layout_.dialog, theme_.dialog, theme_.corner_px);
    text(in_language(page_.language, {"Choose a tip", "Valitse tippi", "Välj dricks"}), layout_.title, layout_.text_px,
         theme_.ink);
    for (const Widget& widget : dialog_widgets(layout_, page_)) button(widget);
    plate(layout_.slider, theme_.dialog * 0.8, theme_.corner_px);
    text(in_language(page_.language, {"Round up", "Pyöristä", "Avrunda"}), goal_of(layout_), layout_.text_px * 4 / 5,
         shade("round-up", theme_.ink));
    const cv::Rect knob = knob_of(layout_);
    plate(knob, shade("round-up", {20, 130, 240}), knob.width / 8);
    mark(knob, {{39, 26}, {64, 50}, {39, 74}});
  }

  const Layout& layout_;
  const Theme& theme_;
  const TouchPage& page_;
  cv::Mat picture_;
  cv::Scalar ground_ = theme_.background;
};

}  // namespace

std::vector<std::string> widget_names() {
  const Layout& layout = layout_of(DisplayKind::touch_wide);
  const TouchPage page{.kind = PageKind::tip_dialog};
  std::vector<std::string> names{"round-up"};
  for (const auto& widgets : {page_widgets(layout, page), dialog_widgets(layout, page)}) {
    for (const Widget& widget : widgets) names.push_back(widget.name);
  }
  return names;
}

cv::Mat paint_touch_page(DisplayKind kind, const Screen& lines, const TouchPage& page) {
  return PagePainter(layout_of(kind), page).paint(lines);
}

std::string touched_widget(DisplayKind kind, const TouchPage& page, common::Vec2 landed, common::Vec2 lifted) {
  const Layout& layout = layout_of(kind);
  const auto pixel = [&, size = display_size_mm(kind)](common::Vec2 mm) {
    return cv::Point(cvFloor((0.5 + mm.x / size.x) * layout.size.width),
                     cvFloor((0.5 - mm.y / size.y) * layout.size.height));
  };
  const bool in_dialog = page.kind == PageKind::tip_dialog;
  std::string name;
  for (const Widget& widget : in_dialog ? dialog_widgets(layout, page) : page_widgets(layout, page)) {
    if (widget.box.contains(pixel(landed)) && widget.box.contains(pixel(lifted))) name = widget.name;
  }
  if (in_dialog && knob_of(layout).contains(pixel(landed)) && goal_of(layout).contains(pixel(lifted)))
    name = "round-up";
  return page.disabled.contains(name) ? "" : name;
}

}  // namespace twin
