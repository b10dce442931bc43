#include "execution/touch_phases.hpp"

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace execution {
namespace {

using language::Key;

constexpr common::Seconds time_to_find_keys = 10;

bool is_character(const Key& key) {
  return common::decode_utf8(key.name).size() == 1;
}

language::Look look_for_keys(const language::Terminal& terminal, const TouchPhase& phase,
                             const language::Press& press) {
  language::Look look{.match = language::Look::Match::locator,
                      .pattern = "keys",
                      .timeout = time_to_find_keys,
                      .stays = true,
                      .to_touch = true,
                      .secret = phase.secret};
  // A secret asks for every key that it might have, so that neither the request nor a failure tells which it has.
  const bool any_character = phase.secret && std::ranges::any_of(press.keys, [](auto* key) {
                               return !key->labels.empty() && is_character(*key);
                             });
  for (const auto& key : terminal.model->touch->keys) {
    if (std::ranges::count(phase.keys, &key) == 0 && !(any_character && is_character(key))) continue;
    if (key.labels.empty()) look.inquiry.digits = true;
    if (const auto* label = terminal.label_of(key)) look.inquiry.locators.push_back(*label);
  }
  return look;
}

common::Vec2 point_in(const common::Area& area, common::Vec2 at = {0.5, 0.5}) {
  return {std::lerp(area.x.low, area.x.high, at.x), std::lerp(area.y.low, area.y.high, at.y)};
}

/// `area_of` gives the place of the look's n-th answer.
template <class AreaOf>
planning::Gesture gesture_of(const language::Touch& touch, AreaOf&& area_of) {
  const auto place = [&](const language::Touch::Point& point) {
    return point.locator ? point_in(area_of(*point.locator), point.at) : point.at;
  };
  planning::Gesture gesture{place(touch.from)};
  if (touch.to) gesture.to = place(*touch.to);
  if (touch.by) gesture.to = gesture.from + *touch.by;
  return gesture;
}

common::Area typical_area(size_t index) {
  return common::Area().moved(index % 2 == 0 ? common::Vec2{0.35, 0.45} : common::Vec2{0.65, 0.6});
}

}  // namespace

bool uses_touch_screen(const language::Action& action) {
  const auto* press = std::get_if<language::Press>(&action);
  return press != nullptr ? std::ranges::any_of(press->keys, &Key::on_screen)
                          : std::holds_alternative<language::Touch>(action);
}

std::vector<TouchPhase> touch_phases(const language::Terminal& terminal, const language::Action& action) {
  if (const auto* touch = std::get_if<language::Touch>(&action)) {
    return {{touch->look.inquiry.empty() ? std::nullopt : std::optional(touch->look), {}, *touch, touch->look.secret}};
  }
  const auto& press = std::get<language::Press>(action);
  const bool one_at_a_time = press.pin != language::Press::Pin::none && terminal.model->touch->reshuffles;
  const auto go_together = [&](const Key& first, const Key& second) {
    if (!first.on_screen || !second.on_screen) return first.on_screen == second.on_screen;
    return !one_at_a_time && is_character(first) && is_character(second);
  };
  std::vector<TouchPhase> phases;
  for (const auto* key : press.keys) {
    if (phases.empty() || !go_together(*phases.back().keys.back(), *key)) phases.push_back({.secret = press.secret});
    phases.back().keys.push_back(key);
  }
  for (auto& phase : phases) {
    if (phase.keys[0]->on_screen) phase.look = look_for_keys(terminal, phase, press);
  }
  return phases;
}

planning::GantryJob aimed_job(const language::Terminal& terminal, const TouchPhase& phase,
                              const std::vector<vision::Located>& located) {
  planning::GantryJob job{.terminal = &terminal, .secret = phase.secret};
  const auto area_of = [&](size_t index) { return located.at(index).places.at(0).area; };
  if (phase.touch) job.gestures.push_back(gesture_of(*phase.touch, area_of));
  for (const auto* key : phase.keys) {
    if (!key->on_screen) {
      job.keys.push_back(key);
      continue;
    }
    const auto& locators = phase.look->inquiry.locators;
    const size_t index = key->labels.empty() ? locators.size() + (key->name[0] - '0')
                                             : std::ranges::find(locators, *terminal.label_of(*key)) - locators.begin();
    job.gestures.push_back({point_in(area_of(index))});
  }
  return job;
}

planning::GantryJob foreseen_job(const language::Terminal& terminal, const TouchPhase& phase) {
  planning::GantryJob job{.terminal = &terminal};
  if (phase.touch) job.gestures.push_back(gesture_of(*phase.touch, typical_area));
  for (const auto* key : phase.keys) {
    if (key->on_screen) job.gestures.push_back({point_in(typical_area(job.gestures.size()))});
    if (!key->on_screen) job.keys.push_back(phase.secret ? terminal.model->keys.data() : key);
  }
  return job;
}

}  // namespace execution
