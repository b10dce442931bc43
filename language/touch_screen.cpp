#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "language/locator.hpp"
#include "language/rig.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t most_keys_on_screen = 200;

/// A locator, or locators by language.
std::map<std::string, screens::Locator> read_labels(const Node& node) {
  const auto in_locator = [](const Node::Entry& entry) { return std::ranges::count(locator_keys(), entry.key) > 0; };
  if (node.entries.empty() || std::ranges::any_of(node.entries, in_locator)) return {{"", read_locator(node)}};
  std::map<std::string, screens::Locator> labels;
  for (const auto& language : node.entries) labels[language.key] = read_locator(language.value);
  return labels;
}

void read_keys_on_screen(const Node& node, TerminalModel& model, Diagnostics& diagnostics) {
  if (as_entries(node).size() > most_keys_on_screen)
    throw Mistake(node.where, fmt::format("more than {} keys", most_keys_on_screen));
  for (const auto& entry : node.entries) {
    diagnostics.attempt([&] {
      if (model.find_key(entry.key) != nullptr) {
        throw Mistake(entry.where, fmt::format("the model already has the key '{}'", entry.key),
                      "digits need no entry here: those that are not under 'keys' are found on the screen");
      }
      model.touch->keys.push_back({entry.key, {}, entry.where, true, read_labels(entry.value)});
    });
  }
}

}  // namespace

common::Vec3 TouchScreen::point(common::Vec2 fraction) const {
  return top_left + (top_right - top_left) * fraction.x + (bottom_left - top_left) * fraction.y;
}

common::Vec2 TouchScreen::fraction_at(common::Vec2 point) const {
  const auto cross = [](common::Vec2 a, common::Vec2 b) { return a.x * b.y - a.y * b.x; };
  const auto across = (top_right - top_left).xy();
  const auto down = (bottom_left - top_left).xy();
  const auto offset = point - top_left.xy();
  return common::Vec2{cross(offset, down), cross(across, offset)} * (1 / cross(across, down));
}

std::optional<std::string> TouchScreen::flaw() const {
  constexpr double shortest_side_mm = 10;
  constexpr double most_skew = 0.14;      // The sine of 8 degrees.
  constexpr double steepest_slope = 0.5;  // The finger comes straight down, and would skid.
  const auto across = top_right - top_left;
  const auto down = bottom_left - top_left;
  if (!(std::min(across.xy().length(), down.xy().length()) >= shortest_side_mm)) return "a side is shorter than 10 mm";
  const double dot = across.x * down.x + across.y * down.y + across.z * down.z;
  if (std::abs(dot) > most_skew * across.length() * down.length()) return "the sides are not at right angles";
  if (std::abs(across.z) > steepest_slope * across.length() || std::abs(down.z) > steepest_slope * down.length()) {
    return "it slopes by more than 30 degrees";
  }
  return std::nullopt;
}

const screens::Locator* Terminal::label_of(const Key& key) const {
  const auto found = key.labels.find(key.labels.contains("") ? "" : language());
  return found == key.labels.end() ? nullptr : &found->second;
}

void read_touch_screen(const Node& node, TerminalModel& model, Diagnostics& diagnostics) {
  const Fields fields(node, "the touch screen", {"top_left", "top_right", "bottom_left", "keys", "reshuffles"},
                      diagnostics);
  auto& touch = model.touch.emplace();
  const auto mistakes = diagnostics.count();
  fields.required("top_left", touch.top_left, as_vec3);
  fields.required("top_right", touch.top_right, as_vec3);
  fields.required("bottom_left", touch.bottom_left, as_vec3);
  if (const auto flaw = touch.flaw(); flaw && diagnostics.count() == mistakes) {
    diagnostics.add(node.where, "these cannot be a display's corners: " + *flaw, "'orchestrator teach' measures them");
  }
  fields.optional("reshuffles", touch.reshuffles, as_flag);
  for (char digit = '0'; digit <= '9'; ++digit) {
    const std::string name(1, digit);
    if (model.find_key(name) == nullptr) touch.keys.push_back({name, {}, node.where, true});
  }
  fields.optional("keys", [&](const Node& keys) { read_keys_on_screen(keys, model, diagnostics); });
}

}  // namespace language
