#include "screens/naming.hpp"

#include <algorithm>

#include "screens/grouping.hpp"
#include "screens/picture.hpp"
#include "screens/resolve.hpp"
#include "vision/symbols.hpp"

namespace screens {
namespace {

double distance_to(const cv::Rect& box, cv::Point2d point) {
  return std::hypot(std::max({box.x - point.x, point.x - box.br().x, 0.}),
                    std::max({box.y - point.y, point.y - box.br().y, 0.}));
}

/// The button or field under the point, or else the nearest thing to it.
const Element* target_at(const Screen& screen, cv::Point2d point) {
  const Element* best = nullptr;
  const auto rank = [&](const Element& element) {
    return std::tuple(distance_to(element.box, point), !is_control(element.kind), element.box.area());
  };
  for (const auto& element : screen.elements) {
    if (element.covered || element.kind == Class::group || element.kind == Class::popup) continue;
    if (best == nullptr || rank(element) < rank(*best)) best = &element;
  }
  return best;
}

/// Ways to say where the box lies, the likeliest to hold in another layout first.
std::vector<Relation> relations_of(const Screen& screen, const cv::Rect& box) {
  constexpr size_t most_anchors = 6;
  std::vector<const Element*> anchors;
  for (const auto& element : screen.elements) {
    const bool apart = (element.box & box).empty();
    if (element.kind == Class::text && !element.covered && apart && !element.lines.empty()) anchors.push_back(&element);
  }
  // Numbers change from run to run. Of the rest, a name in the same row is the nearest kin.
  std::ranges::stable_sort(anchors, {}, [&](const Element* anchor) {
    const auto offset = centre_of(anchor->box) - centre_of(box);
    return std::pair(!vision::digits_in(anchor->text()).empty(), std::hypot(offset.x / 8, offset.y));
  });
  anchors.resize(std::min(anchors.size(), most_anchors));
  std::vector<Relation> relations{{Side::inside, {.kind = Class::popup}}};
  for (const auto* anchor : anchors) {
    for (const auto side : {Side::right_of, Side::below, Side::left_of, Side::above, Side::inside}) {
      relations.push_back({side, {.text = anchor->text()}});
    }
  }
  return relations;
}

/// The first of `bases` that means only the box, with as few relations as will do.
std::optional<NamedPoint> shortest(const Screen& screen, const cv::Rect& box, const std::vector<Locator>& bases,
                                   cv::Point2d point) {
  std::optional<NamedPoint> named;
  const auto at_box = [&](const Place& place) { return overlap_of(place.box, box) > 0.6; };
  // Sets `named` if the locator means the box alone, and tells whether the box is among its places at all.
  const auto attempt = [&](const Locator& locator) {
    const auto resolution = resolve(screen, locator);
    if (std::ranges::none_of(resolution.places, at_box)) return false;
    if (resolution.outcome != Resolution::Outcome::found) return true;
    const auto& found = resolution.places[0].box;
    named = {locator, found, {(point.x - found.x) / found.width, (point.y - found.y) / found.height}};
    return true;
  };
  std::vector<Locator> too_wide;
  for (const auto& base : bases) {
    if (!named && attempt(base)) too_wide.push_back(base);
  }
  if (named || too_wide.empty()) return named;
  // The last base is the narrowest. Which relations hold is asked of the element, since matching an image is slow.
  auto locator = too_wide.back();
  auto relations = relations_of(screen, box);
  std::erase_if(relations, [&](const Relation& relation) {
    return std::ranges::none_of(screen.elements, [&](const Element& element) {
      return at_box({element.box}) &&
             std::ranges::any_of(resolve(screen, {.kind = element.kind, .relations = {relation}}).places, at_box);
    });
  });
  for (size_t i = 0; i < relations.size() && !named; ++i) {
    locator.relations = {relations[i]};
    attempt(locator);
  }
  for (size_t i = 0; i < relations.size() && !named; ++i) {
    for (size_t j = 0; j < i && !named; ++j) {
      locator.relations = {relations[j], relations[i]};
      if (relations[i].side != relations[j].side) attempt(locator);
    }
  }
  return named;
}

/// Locators that need no image, from the shortest. What a field holds is not its name.
std::vector<Locator> worded_bases(const Element& target) {
  if (target.kind == Class::field) return {{.kind = Class::field}};
  if (target.lines.empty()) return {};
  std::vector<Locator> bases{{.text = target.lines[0].text}};
  if (target.lines.size() > 1) bases.push_back({.text = target.text()});
  bases.push_back({.text = target.text(), .kind = target.kind});
  return bases;
}

}  // namespace

std::optional<NamedPoint> name_point(const Screen& screen, cv::Point2d point) {
  constexpr int crop_margin_px = 2;
  const cv::Rect whole({}, screen.picture.size());
  const auto* target = target_at(screen, point);
  if (target == nullptr || !cv::Rect2d(whole).contains(point)) return std::nullopt;
  if (auto named = shortest(screen, target->box, worded_bases(*target), point)) return named;
  const auto crop = grown(target->box, target->kind == Class::icon ? crop_margin_px : 0) & whole;
  if (std::min(crop.width, crop.height) < 2 * crop_margin_px) return std::nullopt;
  return shortest(screen, crop, {{.image = ImageFile{"", encode_png(screen.picture(crop))}}}, point);
}

}  // namespace screens
