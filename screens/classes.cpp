#include "screens/classes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "screens/grouping.hpp"
#include "screens/levels.hpp"

namespace screens {
namespace {

/// What is behind a popup shows at less than this share of the popup's brightness.
constexpr double dimmed_share = 0.68;

/// 1 from `low` to `high`, and falling as a bell outside, to 0.6 at a distance of `slack`.
double fits(double value, double low, double high, double slack) {
  const double distance = std::max({low - value, value - high, 0.}) / slack;
  return std::exp(-distance * distance / 2);
}

struct Likelihoods {
  double text = 0;
  double button = 0;
  double field = 0;
  double icon = 0;
  double popup = 0;
  double group = 0;
};

Element element_of(const Likelihoods& of, const cv::Rect& box, int parent) {
  const std::array all{of.text, of.button, of.field, of.icon, of.popup, of.group};
  const double sum = std::reduce(all.begin(), all.end());
  Element element{.box = box, .parent = parent};
  std::ranges::transform(all, element.chances.begin(), [&](double likelihood) { return likelihood / sum; });
  element.kind = static_cast<Class>(std::ranges::max_element(all) - all.begin());
  return element;
}

bool has_text(const Label& label) {
  return !label.line.text.empty();
}

/// Whether labels stand far apart in a row, as tabs do. A tap on the middle of them all would hit the wrong one.
bool has_columns(const Surface& surface) {
  return std::ranges::any_of(surface.labels, [&](const Label& left) {
    return std::ranges::any_of(surface.labels, [&](const Label& right) {
      const int gap = right.box.x - left.box.br().x;
      return has_text(left) == has_text(right) && gap > 1.3 * left.box.height && share_a_row(left.box, right.box);
    });
  });
}

/// Whether it has text of its own, or on a strip across it, and not only on buttons as a keypad has.
bool has_message(const Surface& surface) {
  return std::ranges::any_of(surface.labels, has_text) ||
         std::ranges::any_of(surface.surfaces, [&](const Surface& strip) {
           return strip.plate.box.width > 0.85 * surface.plate.box.width && has_message(strip);
         });
}

void collect_texts(const Surface& surface, std::vector<const Label*>& texts) {
  for (const auto& label : surface.labels) {
    if (has_text(label)) texts.push_back(&label);
  }
  for (const auto& child : surface.surfaces) collect_texts(child, texts);
}

/// Places of the boxes, row by row from the top, and from the left in each.
std::vector<size_t> reading_order(const std::vector<cv::Rect>& boxes) {
  std::vector<size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return centre_of(boxes[i]).y; });
  for (auto row = order.begin(); row != order.end();) {
    const auto& first = boxes[*row];
    const auto end = std::find_if(row + 1, order.end(), [&](size_t i) {
      return centre_of(boxes[i]).y - centre_of(first).y > std::min(boxes[i].height, first.height) / 2.;
    });
    std::stable_sort(row, end, [&](size_t a, size_t b) { return boxes[a].x < boxes[b].x; });
    row = end;
  }
  return order;
}

class Classifier {
 public:
  Classifier(const Surface& screen, const cv::Mat& picture)
      : picture_(picture), brightness_(greatest_channel(picture)) {
    collect_texts(screen, texts_);
    if (!texts_.empty()) {
      std::ranges::sort(texts_, {}, &Label::cap_px);
      cap_px_ = texts_[texts_.size() / 2]->cap_px;
    }
    add_children(screen, -1);
    mark_covered();
    mark_disabled();
  }

  std::vector<Element> elements;

 private:
  void add_children(const Surface& surface, int parent) {
    std::vector<cv::Rect> boxes(surface.labels.size());
    std::ranges::transform(surface.labels, boxes.begin(), &Label::box);
    for (const auto& child : surface.surfaces) boxes.push_back(child.plate.box);
    for (const size_t i : reading_order(boxes)) {
      if (i < surface.labels.size()) {
        add_label(surface.labels[i], parent);
      } else {
        add_surface(surface.surfaces[i - surface.labels.size()], parent);
      }
    }
  }

  void add_label(const Label& label, int parent) {
    const auto& certainty = label.line.certainty;
    Likelihoods of;
    if (has_text(label)) {
      // What was read stays text, since a doubt about it must keep a verdict from being given.
      of.text = 1;
      of.icon =
          std::pow(0.9 - 0.8 * std::reduce(certainty.begin(), certainty.end()) / certainty.size(), certainty.size());
    } else {
      const auto [thin, long_side] = std::minmax(label.box.width, label.box.height);
      of.icon = fits(1. * long_side / thin, 1, 3, 2) * fits(long_side / cap_px_, 0.5, 9, 4);
      of.text = 0.05;
      of.group = 0.1;
    }
    auto element = element_of(of, label.box, parent);
    if (element.kind == Class::group) return;  // A rule, or a part of a photograph.
    element.colour = ink_in(picture_, label.box).ground;
    if (has_text(label)) element.lines = {label.line};
    if (parent >= 0 && has_text(label) && is_control(elements[parent].kind))
      elements[parent].lines.push_back(label.line);
    elements.push_back(element);
  }

  void add_surface(const Surface& surface, int parent) {
    auto of = likelihoods_of(surface, parent < 0 ? picture_.cols : elements[parent].box.width);
    if (parent >= 0 && is_control(elements[parent].kind)) of.field *= 0.1;
    if (in_popup(parent)) of.popup *= 0.01;
    auto& element = elements.emplace_back(element_of(of, surface.plate.box, parent));
    element.colour = median_colour(picture_(surface.plate.face));
    if (element.kind != Class::icon) add_children(surface, static_cast<int>(elements.size()) - 1);
  }

  Likelihoods likelihoods_of(const Surface& surface, int parent_width) const {
    const auto& box = surface.plate.box;
    cv::Rect content;
    for (const auto& label : surface.labels) content |= label.box;
    const auto lines = std::ranges::count_if(surface.labels, has_text);
    const auto drawings = std::ssize(surface.labels) - lines;
    const double cap_px = lines > 0 ? std::ranges::max(surface.labels, {}, &Label::cap_px).cap_px : cap_px_;
    const double aspect = 1. * box.width / box.height;
    const auto offset = content.empty() ? cv::Point2d() : centre_of(content) - centre_of(box);
    const double centred = fits(std::abs(offset.x) / box.width, 0, 0.05, 0.05);
    const double level = fits(std::abs(offset.y) / box.height, 0, 0.1, 0.1);
    const double simple =
        surface.surfaces.empty() && !has_columns(surface) ? fits(lines, 0, 2, 0.7) * fits(drawings, 0, 2, 1) : 0.01;
    const double area = 1. * box.area() / picture_.total();
    const double bar = box.width >= parent_width - 6 ? 0.08 : 1;  // From side to side, as a title is.

    Likelihoods of{.group = 0.1};
    of.button = simple * bar * level * (0.05 + centred) * fits(box.height / cap_px, 1.4, 7, 2) *
                fits(aspect, 0.7, 12, 0.2 + aspect / 10) * fits(area, 0, 0.2, 0.05) * (content.empty() ? 0.05 : 1);
    of.field = 0.7 * simple * bar * level * (content.empty() ? 1 : 1.1 - centred) * (lines > 1 ? 0.1 : 1) *
               fits(box.height / cap_px, 1.4, 4.5, 1) * fits(aspect, 3, 30, 0.7) *
               (lines == 0 && drawings > 0 ? 0.2 : 1);
    std::vector<const Label*> texts;
    collect_texts(surface, texts);
    if (texts.empty()) {
      const double filled = content.empty() ? 1 : 1. * content.height / box.height;
      of.icon = (surface.surfaces.empty() ? 1 : 0.3) * fits(aspect, 0.75, 1.3, 0.15) *
                fits(box.height / cap_px, 0.5, 6, 2) * (0.2 + 2 * fits(filled, 0.75, 1, 0.07));
    }
    // An outline may run on round something dim that it touches, so the tightest that will do is taken.
    of.popup = 4 * popup_evidence(surface);
    for (const auto& child : surface.surfaces) of.popup *= popup_evidence(child) > 0.5 ? 0 : 1;
    return of;
  }

  /// A popup holds a message and more, sits in the middle, and is brighter than all around it.
  double popup_evidence(const Surface& surface) const {
    const auto& box = surface.plate.box;
    const double sized = fits(1. * box.area() / picture_.total(), 0.1, 0.8, 0.025);
    if (sized < 1e-3 || !has_message(surface) || (surface.labels.size() < 2 && surface.surfaces.empty())) return 0;
    cv::Mat1b around(picture_.size(), 0);
    const cv::Rect whole({}, picture_.size());
    around(grown(whole, -std::min(whole.width, whole.height) / 50)) = 255;  // A bezel may show at the very edge.
    around.rowRange(0, whole.height / 16) = 0;                              // A status bar stays lit.
    around(grown(box, 4) & whole) = 0;
    const double dimness = quantile(brightness_, 0.9993, around) / (1. + quantile(brightness_(box), 0.995));
    const double off_centre = std::abs(centre_of(box).x / picture_.cols - 0.5);
    return fits(dimness, 0, dimmed_share - 0.08, 0.04) * fits(off_centre, 0, 0.05, 0.04) * sized;
  }

  bool in_popup(int place) const {
    return place >= 0 && (elements[place].kind == Class::popup || in_popup(elements[place].parent));
  }

  void mark_covered() {
    const auto popup = std::ranges::find(elements, Class::popup, &Element::kind);
    if (popup == elements.end()) return;
    for (int i = 0; i < std::ssize(elements); ++i) elements[i].covered = !in_popup(i);
  }

  /// A label is greyed out if it has far less contrast than the screen's clearest text.
  void mark_disabled() {
    constexpr double greyed_share = 0.42;
    std::vector<double> on_button(elements.size());
    double clearest = 0;
    for (const auto& element : elements) {
      if (element.covered || (element.kind != Class::text && element.kind != Class::icon)) continue;
      const double contrast = ink_in(picture_, element.box).contrast;
      if (element.kind == Class::text) clearest = std::max(clearest, contrast);
      if (element.parent >= 0) on_button[element.parent] = std::max(on_button[element.parent], contrast);
    }
    for (size_t i = 0; i < elements.size(); ++i) {
      const bool labelled = elements[i].kind == Class::button && !elements[i].lines.empty();
      elements[i].disabled = labelled && on_button[i] > 0 && on_button[i] < greyed_share * clearest;
    }
  }

  const cv::Mat& picture_;
  cv::Mat1b brightness_;
  std::vector<const Label*> texts_;
  double cap_px_ = 14;  // Of the screen's usual text.
};

}  // namespace

std::vector<Element> classify(const Surface& screen, const cv::Mat& picture) {
  return Classifier(screen, picture).elements;
}

}  // namespace screens
