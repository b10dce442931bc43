#include "screens/changes.hpp"

#include <algorithm>

#include "screens/grouping.hpp"
#include "screens/picture.hpp"
#include "screens/resolve.hpp"
#include "vision/symbols.hpp"

namespace screens {
namespace {

using Elements = std::vector<Element>;

/// What a person would name: texts, icons, buttons and fields in front, but not what is printed on a button.
Elements items_of(const Screen& screen) {
  Elements items;
  std::ranges::copy_if(screen.elements, std::back_inserter(items), [&](const Element& element) {
    const bool on_control = element.parent >= 0 && is_control(screen.elements[element.parent].kind);
    return !element.covered && !on_control && element.kind != Class::group && element.kind != Class::popup;
  });
  return items;
}

bool same_words(const Element& a, const Element& b) {
  return std::ranges::equal(vision::symbols_of(a.text()), vision::symbols_of(b.text()), {}, &vision::Symbol::point,
                            &vision::Symbol::point);
}

bool same_place(const Element& a, const Element& b) {
  const bool alike_in_height = 2 * std::min(a.box.height, b.box.height) > std::max(a.box.height, b.box.height);
  return alike_in_height && std::max(share_within(a.box, b.box), share_within(b.box, a.box)) > 0.6;
}

bool unchanged(const Element& a, const Element& b) {
  return same_words(a, b) && same_place(a, b) && a.disabled == b.disabled;
}

bool has(const Elements& elements, const Element& wanted) {
  return std::ranges::any_of(elements, [&](const Element& element) { return unchanged(element, wanted); });
}

/// A locator for the element that shows on `with` and is absent from `without`.
std::optional<Locator> telling_locator(const Element& element, const Screen& with, const Screen& without) {
  using enum Resolution::Outcome;
  std::vector<Locator> tries;
  if (element.kind == Class::popup) {
    for (const auto& item : items_of(with)) {
      if (!item.lines.empty() && element.box.contains(centre_of(item.box))) tries.push_back({.text = item.text()});
    }
    tries.push_back({.kind = Class::popup});
  } else if (!element.lines.empty()) {
    tries = {{.text = element.text()}, {.text = element.text(), .kind = element.kind}};
  } else if (element.kind == Class::field) {
    tries = {{.kind = Class::field}};
  } else if (std::min(element.box.width, element.box.height) >= 16) {
    tries = {
        {.image = ImageFile{"", encode_png(with.picture(grown(element.box, 2) & cv::Rect({}, with.picture.size())))}}};
  }
  const auto telling = std::ranges::find_if(tries, [&](const Locator& locator) {
    return resolve(with, locator).outcome == found && resolve(without, locator).outcome == absent;
  });
  return telling == tries.end() ? std::nullopt : std::optional(*telling);
}

/// A popup that `now` has and `before` had not. One that dims nothing is told by what it does: a new panel with a
/// button hides something, and all around it stays.
std::optional<Element> opened_popup(const Screen& before, const Screen& now) {
  const auto old_items = items_of(before);
  const auto new_items = items_of(now);
  for (auto panel : now.elements) {
    if (panel.kind != Class::popup && panel.kind != Class::group) continue;
    const auto within = [&](const Element& item) { return share_within(item.box, panel.box) > 0.1; };
    const auto is_new = [&](const Element& item) { return within(item) && !has(old_items, item); };
    const bool was_there = std::ranges::any_of(before.elements, [&](const Element& other) {
      return !other.covered && overlap_of(other.box, panel.box) > 0.85;
    });
    const bool mostly_new = 2 * std::ranges::count_if(new_items, is_new) > std::ranges::count_if(new_items, within);
    if (panel.kind == Class::popup && (mostly_new || !was_there)) return panel;
    const auto stays = [&](const Element& item) { return within(item) || item.lines.empty() || has(new_items, item); };
    const bool has_button =
        std::ranges::any_of(new_items, [&](const Element& item) { return item.kind == Class::button && within(item); });
    if (panel.kind == Class::popup || panel.covered || was_there || !mostly_new || !has_button) continue;
    if (std::ranges::any_of(old_items, within) && !std::ranges::all_of(old_items, within) &&
        std::ranges::all_of(old_items, stays)) {
      panel.kind = Class::popup;
      return panel;
    }
  }
  return std::nullopt;
}

bool still_open(const Element& popup, const Screen& screen) {
  return std::ranges::any_of(screen.elements,
                             [&](const Element& element) { return overlap_of(element.box, popup.box) > 0.85; });
}

/// `shown` is the last screen, and `before` what lay under the popups that have closed since.
void add_differences(const Screen& before, const Screen& shown, const Screen& now, std::vector<Change>& changes) {
  const auto old_items = items_of(before);
  const auto new_items = items_of(now);
  auto gone = old_items;
  auto come = new_items;
  std::erase_if(gone, [&](const Element& item) { return has(new_items, item); });
  std::erase_if(come, [&](const Element& item) { return has(old_items, item); });
  // When most of a screen changes, what takes another's place is new, and no update of it.
  const bool same_screen = 2 * gone.size() <= old_items.size();
  for (const auto& item : come) {
    Change change{Change::Kind::appears, item, "", telling_locator(item, now, shown)};
    const auto former = std::ranges::find_if(gone, [&](const Element& other) {
      return other.kind == item.kind && same_place(other, item) && (same_screen || same_words(other, item));
    });
    if (former != gone.end()) {
      change.kind = Change::Kind::updates;
      change.previous = former->text();
      gone.erase(former);
    }
    changes.push_back(change);
  }
  for (const auto& item : gone)
    changes.push_back({Change::Kind::disappears, item, "", telling_locator(item, shown, now)});
}

/// Popups come first, then what is new, words before buttons before icons, and large before small.
auto prominence(const Change& change) {
  const auto& element = change.element;
  const int print_px = element.lines.empty() ? 0 : element.lines[0].box.height;
  return std::tuple(element.kind == Class::popup, change.kind != Change::Kind::disappears, change.locator.has_value(),
                    element.kind == Class::text, print_px);
}

}  // namespace

std::vector<Change> ScreenTracker::advance(const Screen& screen) {
  constexpr size_t most_layers = 8;
  if (!screen.problem.empty()) return {};
  const auto last = std::exchange(last_, screen);
  if (!last) {
    const auto popup = std::ranges::find(screen.elements, Class::popup, &Element::kind);
    if (popup != screen.elements.end()) layers_.push_back({*popup, {}});
    return {};
  }
  std::vector<Change> changes;
  auto before = *last;
  const auto close_top = [&] {
    auto& [popup, hidden] = layers_.back();
    if (changes.empty())
      changes.push_back({Change::Kind::disappears, popup, "", telling_locator(popup, *last, screen)});
    before = std::move(hidden);
    layers_.pop_back();
  };
  const auto returns_to = [&](const Layer& layer) { return still_open(layer.popup, screen); };
  const auto opened = opened_popup(*last, screen);
  const bool uncovered = layers_.size() > 1 && !returns_to(layers_.back()) && std::ranges::any_of(layers_, returns_to);
  if (opened && !uncovered) {
    // One that takes the last one's place replaces it, and any other lies over it.
    if (!layers_.empty() && returns_to(layers_.back())) close_top();
    changes.insert(changes.begin(), {Change::Kind::appears, *opened, "", telling_locator(*opened, screen, *last)});
    if (layers_.size() == most_layers) layers_.erase(layers_.begin() + 1);
    layers_.push_back({*opened, before});
    return changes;
  }
  while (!layers_.empty() && !returns_to(layers_.back())) close_top();
  add_differences(before, *last, screen, changes);
  std::ranges::stable_sort(changes, std::greater(), prominence);
  return changes;
}

}  // namespace screens
