#include "dashboard/gesture.hpp"

#include <algorithm>

#include "dashboard/http.hpp"
#include "dashboard/portable_crop.hpp"
#include "dashboard/screen_privacy.hpp"
#include "screens/naming.hpp"

namespace dashboard {
namespace {

using commissioning::entry_of;
using screens::NamedPoint;

constexpr double shortest_drag_px = 20;

Node fractions(double x, double y) {
  return commissioning::to_node(common::Vec2{std::round(x * 100) / 100, std::round(y * 100) / 100});
}

Node display_fractions(cv::Point2d point, const screens::Screen& screen) {
  return fractions(point.x / screen.picture.cols, point.y / screen.picture.rows);
}

std::optional<NamedPoint> thing_at(const screens::Screen& screen, cv::Point2d point, const language::Masker& secrets) {
  constexpr int slip_px = 6;
  auto named = screens::name_point(screen, point);
  if (!named || !fit_to_keep(named->locator, named->box, screen, secrets)) return std::nullopt;
  const cv::Rect2d reach = named->box - cv::Point(slip_px, slip_px) + cv::Size(2 * slip_px, 2 * slip_px);
  return reach.contains(point) ? named : std::nullopt;
}

// The middle of a thing is the surest place in another layout. Only on a wide one without words does the place matter.
Node place_of(const std::optional<NamedPoint>& named, cv::Point2d point, const screens::Screen& screen,
              WrittenStep& step) {
  if (!named) return commissioning::map_of({{"at", display_fractions(point, screen)}});
  auto place = step.describe(without_ground(named->locator, screen));
  if (!named->locator.text && named->box.width > screen.picture.cols / 3)
    entry_of(place, "at") = fractions(std::clamp(named->offset.x, 0.0, 1.0), std::clamp(named->offset.y, 0.0, 1.0));
  return place;
}

const language::Key* key_labelled(const std::string& label, const language::Terminal& terminal) {
  for (const auto& key : terminal.model->touch->keys) {
    const auto* locator = terminal.label_of(key);
    if (locator != nullptr ? locator->text == label : key.name == label) return &key;
  }
  return nullptr;
}

}  // namespace

Input key_input(const language::Key& key) {
  return {{key.name.size() == 1 ? "type" : "press", literal(key.name)}, key.name};
}

Input gesture_input(const screens::Screen& screen, Stroke stroke, const language::Terminal& terminal,
                    const language::Masker& secrets, bool pin_expected) {
  const auto start = thing_at(screen, stroke.from, secrets);
  const auto label = start ? start->locator.text.value_or("") : "";
  const bool drags = cv::norm(stroke.to - stroke.from) >= shortest_drag_px;
  const auto* key = drags ? nullptr : key_labelled(label, terminal);
  if (key != nullptr && key->name.size() == 1) return key_input(*key);
  if (pin_expected && key == nullptr && (drags || label.size() < 2)) {
    throw Refusal(http_status::conflict,
                  "that key could not be read, and it may be part of a PIN; use the keypad or the Right PIN button");
  }
  WrittenStep step{drags ? "drag" : "click"};
  step.value = place_of(start, stroke.from, screen, step);
  if (!drags) return {step, key != nullptr ? key->name : ""};
  step.value = commissioning::map_of({{"from", step.value}});
  const auto end = thing_at(screen, stroke.to, secrets);
  if (end && !(start && start->box == end->box)) {
    entry_of(step.value, "to") = place_of(end, stroke.to, screen, step);
  } else {
    entry_of(step.value, "by") = display_fractions(stroke.to - stroke.from, screen);
  }
  return {step};
}

}  // namespace dashboard
