#include "screens/tree.hpp"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "common/text.hpp"
#include "screens/grouping.hpp"

namespace screens {
namespace {

cv::Scalar colour_of(Class kind) {
  constexpr std::array<std::array<double, 3>, class_names.size()> colours{
      {{60, 190, 0}, {40, 40, 255}, {255, 140, 0}, {0, 190, 255}, {255, 0, 230}, {160, 130, 130}}};
  const auto& colour = colours[static_cast<size_t>(kind)];
  return {colour[0], colour[1], colour[2]};
}

}  // namespace

std::string tree_text(const Screen& screen) {
  std::string text;
  for (const auto& element : screen.elements) {
    if (element.kind == Class::text && element.parent >= 0 && is_control(screen.elements[element.parent].kind))
      continue;
    for (int above = element.parent; above >= 0; above = screen.elements[above].parent) text += "  ";
    text += fmt::format("{} {:.2f} {}", name_of(element.kind), element.chances[static_cast<size_t>(element.kind)],
                        box_text(element.box));
    if (!element.lines.empty()) text += fmt::format(" '{}'", common::printable(element.text()));
    text += element.disabled ? " disabled\n" : element.covered ? " covered\n" : "\n";
  }
  return text;
}

cv::Mat tree_picture(const Screen& screen) {
  constexpr int key_width_px = 360;
  constexpr int key_height_px = 24;
  const int stroke = std::max(1, screen.picture.cols / 900 + 1);
  cv::Mat drawn;
  cv::copyMakeBorder(screen.picture, drawn, 0, stroke * key_height_px, 0,
                     std::max(0, key_width_px - screen.picture.cols), cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
  for (const auto& element : screen.elements) {
    const bool slight = element.covered || element.kind == Class::text || element.kind == Class::group;
    cv::rectangle(drawn, element.box, colour_of(element.kind), slight ? stroke : 2 * stroke);
    if (element.disabled)
      cv::line(drawn, element.box.tl(), element.box.br(), colour_of(element.kind), stroke, cv::LINE_AA);
  }
  for (size_t i = 0; i < class_names.size(); ++i) {
    const cv::Point at(stroke * (6 + i * key_width_px / class_names.size()), drawn.rows - stroke * 7);
    cv::putText(drawn, std::string(class_names[i]), at, cv::FONT_HERSHEY_SIMPLEX, 0.5 * stroke,
                colour_of(static_cast<Class>(i)), stroke, cv::LINE_AA);
  }
  return drawn;
}

}  // namespace screens
