#include "tests/screens/drawn/pages.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "media/codecs.hpp"
#include "twin/typeface.hpp"

namespace drawn {
namespace {

twin::Typeface& typeface(int font) {
  static std::array faces{twin::Typeface(DEJAVU_FOLDER "/DejaVuSans.ttf"),
                          twin::Typeface(DEJAVU_FOLDER "/DejaVuSans-Bold.ttf"),
                          twin::Typeface(DEJAVU_FOLDER "/DejaVuSerif.ttf")};
  return faces.at(font);
}

cv::Vec3b colour_near(cv::RNG& random, int low, int high, int tint) {
  const int grey = random.uniform(low, high);
  return cv::Vec3i(grey + random.uniform(-tint, tint), grey + random.uniform(-tint, tint),
                   grey + random.uniform(-tint, tint));
}

cv::Vec3b mixed(const cv::Vec3b& from, const cv::Vec3b& to, double share) {
  return cv::Vec3d(from) * (1 - share) + cv::Vec3d(to) * share;
}

void fill_rounded(cv::Mat3b picture, const cv::Rect& box, double radius, const cv::Vec3b& colour, double shading) {
  for (int y = 0; y < box.height; ++y) {
    const cv::Vec3b shaded = cv::Vec3d(colour) + cv::Vec3d::all(shading * (0.5 - 1. * y / box.height));
    const double down = std::max({radius - y - 0.5, y + 0.5 + radius - box.height, 0.});
    for (int x = 0; x < box.width; ++x) {
      const double across = std::max({radius - x - 0.5, x + 0.5 + radius - box.width, 0.});
      auto& pixel = picture(box.y + y, box.x + x);
      pixel = across * down == 0 ? shaded
                                 : mixed(pixel, shaded, std::clamp(radius + 0.5 - std::hypot(across, down), 0., 1.));
    }
  }
}

void draw_widget(cv::Mat& picture, const Widget& widget, const Theme& theme, double scale) {
  using enum Widget::Kind;
  const auto box = scaled(widget.box, scale);
  const double fade = widget.disabled ? 0.7 : 0;
  auto ink = widget.kind == button ? theme.label : theme.ink;
  if (widget.kind == button || widget.kind == field) {
    const int edge = theme.outlined || widget.kind == field ? cvRound(2 * scale) : 0;
    const auto face =
        widget.kind == field ? theme.ground : mixed(theme.face, mixed(theme.ground, theme.ink, 0.2), fade);
    if (edge > 0) fill_rounded(picture, box, theme.corner * scale, mixed(theme.ink, cv::Vec3b::all(128), 0.7), 0);
    fill_rounded(picture, {box.x + edge, box.y + edge, box.width - 2 * edge, box.height - 2 * edge},
                 std::max(0., theme.corner * scale - edge), face, widget.kind == field ? 0 : theme.shading);
    ink = mixed(ink, face, fade);
  }
  const double size_px = widget.kind == icon ? 0.9 * box.height : std::min(0.45 * box.height, 40 * scale);
  const auto centre = (box.tl() + box.br()) / 2 - cv::Point(widget.kind == field ? box.width / 3 : 0, 0);
  typeface(widget.kind == icon ? 0 : theme.font)
      .draw(picture, widget.text, centre, cvRound(size_px), 0.85 * box.width, ink);
}

}  // namespace

Theme random_theme(cv::RNG& random) {
  const bool dark = random.uniform(0, 2) == 0;
  const auto light_colour = [&] { return colour_near(random, 235, 256, 8); };
  const auto dark_colour = [&] { return colour_near(random, 5, 40, 12); };
  Theme theme{.ground = dark ? dark_colour() : light_colour(), .ink = dark ? light_colour() : dark_colour()};
  const bool pale_buttons = random.uniform(0, 3) == 0;
  theme.face = pale_buttons ? colour_near(random, 185, 205, 25) : colour_near(random, 75, 105, 55);
  theme.label = pale_buttons ? dark_colour() : light_colour();
  theme.font = random.uniform(0, 3);
  theme.corner = random.uniform(0, 14);
  theme.outlined = random.uniform(0, 3) == 0;
  theme.shading = random.uniform(0, 2) * random.uniform(10., 40.);
  return theme;
}

Page random_page(cv::RNG& random) {
  using enum Widget::Kind;
  constexpr std::array words{"Pay",   "Cancel", "Refund", "Back",  "Menu",   "Print", "Next",
                             "Retry", "Total",  "Cash",   "Card",  "Help",   "Close", "Send",
                             "Skip",  "Void",   "Split",  "Email", "Report", "Sale",  "Done"};
  constexpr std::array symbols{"★", "☎", "♥", "✉", "⚙", "☂", "♫", "✈", "⚑", "☀", "♣",
                               "✂", "⌂", "☺", "♞", "⚓", "☯", "✎", "♻", "⚖", "❄"};
  Page page{.theme = random_theme(random), .widgets = {{text, {40, 10, 400, 60}, "Choose an action"}}};
  const int columns = random.uniform(2, 4);
  const int rows = random.uniform(5, 8);
  const cv::Size cell(460 / columns, 550 / rows);
  const int first = random.uniform(0, 21);
  for (int i = 0; i < columns * rows; ++i) {
    const cv::Point at(18 + i % columns * cell.width, 85 + i / columns * cell.height);
    const cv::Rect box(at, cv::Size(cell.width - 16, random.uniform(44, 64)));
    const size_t pick = (first + i) % words.size();
    const auto words_or_amount =
        random.uniform(0, 3) > 0 ? words[pick] : fmt::format("{},{}0", 11 + 4 * pick, random.uniform(0, 10));
    const int kind = random.uniform(0, 6);
    if (kind == 0) {
      page.widgets.push_back({icon, {at, cv::Size(box.height, box.height)}, symbols[pick]});
    } else {
      page.widgets.push_back({kind == 1 ? text : button, box, words_or_amount});
    }
  }
  return page;
}

Page random_pin_pad(cv::RNG& random) {
  using enum Widget::Kind;
  Page page{.theme = random_theme(random),
            .widgets = {{text, {40, 10, 400, 60}, "Enter PIN"}, {field, {60, 85, 360, 56}, "**"}}};
  std::vector<int> digits(10);
  std::iota(digits.begin(), digits.end(), 0);
  cv::randShuffle(digits, 3, &random);
  const int gap = random.uniform(6, 24);
  const cv::Size key(random.uniform(90, 135), random.uniform(56, 95));
  for (int i = 0; i < 12; ++i) {
    const cv::Point at(240 - (3 * key.width + 2 * gap) / 2 + i % 3 * (key.width + gap),
                       170 + i / 3 * (key.height + gap));
    page.widgets.push_back({button,
                            {at, key},
                            i == 9    ? "Clear"
                            : i == 11 ? "OK"
                                      : std::to_string(digits[std::min(i, 9)])});
  }
  return page;
}

Page with_tip_dialog(Page page) {
  using enum Widget::Kind;
  page.popup = {50, 200, 380, 240};
  page.on_popup = {{text, {60, 220, 360, 60}, "Add a tip?"},
                   {button, {70, 350, 160, 60}, "No tip"},
                   {button, {250, 350, 160, 60}, "10 %"}};
  return page;
}

cv::Mat draw(const Page& page, double scale) {
  cv::Mat picture(scaled({{}, page.size}, scale).size(), CV_8UC3, cv::Scalar(page.theme.ground));
  for (const auto& widget : page.widgets) draw_widget(picture, widget, page.theme, scale);
  if (page.popup.empty()) return picture;
  picture *= page.dimming;
  fill_rounded(picture, scaled(page.popup, scale), page.theme.corner * scale,
               mixed(page.theme.ground, page.theme.ink, 0.1), 0);
  for (const auto& widget : page.on_popup) draw_widget(picture, widget, page.theme, scale);
  return picture;
}

cv::Mat photographed(const cv::Mat& screen, cv::RNG& random) {
  const auto around = [&](double middle, double spread) { return middle + random.uniform(-spread, spread); };
  const cv::Matx23d misplacement(1, around(0, 0.002), around(0, 0.7), around(0, 0.002), 1, around(0, 0.7));
  cv::Mat3f light;
  cv::warpAffine(cv::Mat3f(screen), light, misplacement, screen.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  cv::GaussianBlur(light, light, {}, around(0.9, 0.5));
  const double exposure = around(0.86, 0.12);
  const cv::Scalar balance(around(exposure, 0.04), exposure, around(exposure, 0.04));
  cv::Mat3f gain(5, 5);
  cv::Mat3f veil(5, 5);
  const cv::Point2d slope(around(0, 0.03), around(0, 0.03));
  const double black = around(10, 10);
  for (int i = 0; i < 25; ++i) {
    const cv::Point2d from_middle = cv::Point(i % 5 - 2, i / 5 - 2);
    const auto local = balance * (1 + slope.dot(from_middle) - 0.01 * from_middle.dot(from_middle));
    gain(i) = cv::Vec3f(local[0], local[1], local[2]);
    veil(i) = cv::Vec3f::all(black);
  }
  veil(random.uniform(0, 25)) += cv::Vec3f::all(random.uniform(0, 50));
  for (auto* field : {&gain, &veil}) cv::resize(field->clone(), *field, screen.size(), 0, 0, cv::INTER_CUBIC);
  cv::Mat3f noise(screen.size());
  random.fill(noise, cv::RNG::NORMAL, 0, around(3.5, 2));
  const cv::Mat3b exposed = cv::Mat(light.mul(gain) + veil + noise);
  return media::decode_image(media::encode_image(".jpg", exposed, {cv::IMWRITE_JPEG_QUALITY, random.uniform(70, 96)}));
}

cv::Rect scaled(const cv::Rect& box, double scale) {
  return {box.tl() * scale, box.br() * scale};
}

}  // namespace drawn
