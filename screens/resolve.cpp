#include "screens/resolve.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "screens/grouping.hpp"
#include "screens/match.hpp"
#include "screens/picture.hpp"
#include "screens/segments.hpp"
#include "screens/text_search.hpp"

#include "vision/screen_reader.hpp"

namespace screens {
namespace {

using Outcome = Resolution::Outcome;

struct Candidates {
  std::vector<Candidate> all;
  std::string problem;  // Why it cannot be told what else there is.
  std::string remark;   // For a message, if none is left.
  std::optional<cv::Rect> nearest;
};

Candidates image_candidates(const cv::Mat& picture, const ImageFile& image) {
  Candidates candidates;
  const auto matches = find_image(decode_template(image.bytes), picture, {.all = true});
  for (const auto& match : matches.found) {
    candidates.all.push_back({.box = match.box, .match = describe(match)});
  }
  if (matches.found.empty() && is_blurred(picture))
    candidates.problem = "the picture is blurred; check focus and shake";
  if (const auto& nearest = matches.nearest) {
    candidates.nearest = nearest->box;
    candidates.remark = "the nearest is " + describe(*nearest);
    if (nearest->score > doubtful_match_score)
      candidates.all.push_back({.box = nearest->box, .support = Support::possible, .match = describe(*nearest)});
  }
  return candidates;
}

std::string place_text(const Candidate& candidate) {
  return candidate.match.empty() ? box_text(candidate.box) : candidate.match;
}

Resolution decide(const Candidates& candidates) {
  auto rivals = candidates.all;
  // `Pay` means the button that says just that, and not the title `Pay by card`.
  const auto exact = [](const Candidate& candidate) {
    return candidate.whole && candidate.support != Support::possible;
  };
  if (std::ranges::any_of(rivals, exact)) std::erase_if(rivals, [](const Candidate& rival) { return !rival.whole; });
  Resolution resolution;
  std::vector<std::string> boxes;
  for (const auto& rival : rivals) {
    if (rival.support != Support::sure) continue;
    resolution.places.push_back({rival.box});
    boxes.push_back(place_text(rival));
  }
  // A mere possibility keeps absence from being claimed, but does not rival a place that is sure.
  auto doubt = std::ranges::find(rivals, Support::likely, &Candidate::support);
  if (doubt == rivals.end() && boxes.empty()) doubt = rivals.begin();
  if (boxes.size() > 1) {
    resolution.outcome = Outcome::ambiguous;
    resolution.evidence = fmt::format("it fits {} places: {}", boxes.size(), common::join(boxes, "; "));
  } else if (doubt != rivals.end()) {
    resolution = {.evidence = fmt::format("it is not clear enough to tell at {}", place_text(*doubt)),
                  .nearest = doubt->box};
  } else if (!boxes.empty()) {
    resolution.outcome = Outcome::found;
    resolution.evidence = "at " + boxes[0];
  } else {
    const bool known = candidates.problem.empty();
    resolution = {known ? Outcome::absent : Outcome::unreadable,
                  {},
                  known ? candidates.remark : candidates.problem,
                  candidates.nearest};
  }
  return resolution;
}

class Resolver {
 public:
  explicit Resolver(const Screen& screen) : screen_(screen) {}

  Candidates candidates_for(const Locator& locator) const {
    auto candidates = own_candidates(locator);
    for (const auto& [side, anchor] : locator.relations) {
      if (candidates.all.empty()) break;
      const auto anchors = anchors_for(anchor);
      // Anchors are not resolved on their own: one that repeats will do if it leaves one place.
      std::vector<Candidate> kept;
      for (auto candidate : candidates.all) {
        std::optional<Support> best;
        for (const auto& other : anchors.all) {
          if (lies(candidate.box, side, other) && !in_another_column(candidate.box, side, other, candidates.all))
            best = std::max(best.value_or(other.support), other.support);
        }
        if (!best) continue;
        candidate.support = std::min(candidate.support, *best);
        kept.push_back(candidate);
      }
      candidates.remark = anchors.all.empty() ? fmt::format("{} is not there; {}", describe(anchor), anchors.remark)
                                              : fmt::format("it is at {}, but not {}", box_text(candidates.all[0].box),
                                                            describe({.relations = {{side, anchor}}}));
      candidates.nearest = candidates.all[0].box;
      if (candidates.problem.empty()) candidates.problem = anchors.problem;
      candidates.all = std::move(kept);
    }
    return candidates;
  }

 private:
  Candidates anchors_for(const Locator& anchor) const {
    auto anchors = candidates_for(anchor);
    const auto exact = [](const Candidate& other) { return other.whole && other.support == Support::sure; };
    if (std::ranges::any_of(anchors.all, exact)) {
      std::erase_if(anchors.all,
                    [](const Candidate& other) { return !other.whole || other.support == Support::possible; });
    }
    return anchors;
  }

  Candidates own_candidates(const Locator& locator) const {
    Candidates candidates;
    if (locator.text) {
      candidates = {text_candidates(screen_, *locator.text, false), text_problem(screen_), what_shows(*locator.text)};
    }
    if (locator.image) {
      const auto texts = std::move(candidates);
      candidates = image_candidates(screen_.picture, *locator.image);
      if (candidates.problem.empty()) candidates.problem = texts.problem;
      if (locator.text) keep_those_over(texts.all, candidates.all);
    }
    if (!locator.kind) return candidates;
    if (!locator.text && !locator.image) {
      for (int i = 0; i < std::ssize(screen_.elements); ++i) {
        if (is_a(i, *locator.kind)) candidates.all.push_back({i, screen_.elements[i].box});
      }
      candidates.problem = text_problem(screen_);
      candidates.remark = fmt::format("the screen has no {}", name_of(*locator.kind));
      return candidates;
    }
    if (!candidates.all.empty()) {
      candidates.nearest = candidates.all[0].box;
      candidates.remark =
          fmt::format("what is at {} is no {}", box_text(candidates.all[0].box), name_of(*locator.kind));
    }
    candidates.all = as_class(candidates.all, *locator.kind);
    return candidates;
  }

  static void keep_those_over(const std::vector<Candidate>& texts, std::vector<Candidate>& images) {
    const auto text_in = [&](const Candidate& image) {
      return std::ranges::find_if(texts,
                                  [&](const Candidate& text) { return image.box.contains(centre_of(text.box)); });
    };
    std::erase_if(images, [&](const Candidate& image) { return text_in(image) == texts.end(); });
    for (auto& image : images) image.support = std::min(image.support, text_in(image)->support);
  }

  /// A class that is nearly as likely as the likeliest will do.
  bool is_a(int place, Class kind) const {
    constexpr double least_chance = 0.3;
    const auto& element = screen_.elements[place];
    return !element.covered && (element.kind == kind || element.chances[static_cast<size_t>(kind)] > least_chance);
  }

  /// The innermost element of that class at each candidate.
  std::vector<Candidate> as_class(const std::vector<Candidate>& candidates, Class kind) const {
    std::vector<Candidate> owners;
    for (auto candidate : candidates) {
      int owner = static_cast<int>(screen_.elements.size()) - 1;
      const auto holds = [&](const cv::Rect& box) {
        return std::max(share_within(candidate.box, box), share_within(box, candidate.box)) > 0.7;
      };
      const auto may_own = [&](int place) {
        const bool related = candidate.element < 0 || descends_from(screen_, candidate.element, place) ||
                             (kind == Class::text && screen_.elements[place].parent == candidate.element);
        return related && is_a(place, kind) && holds(screen_.elements[place].box);
      };
      while (owner >= 0 && !may_own(owner)) --owner;
      if (owner < 0) continue;
      candidate.element = owner;
      candidate.box = screen_.elements[owner].box;
      const auto known = std::ranges::find(owners, owner, &Candidate::element);
      if (known == owners.end()) {
        owners.push_back(candidate);
      } else if (std::pair(candidate.support, candidate.whole) > std::pair(known->support, known->whole)) {
        *known = candidate;
      }
    }
    return owners;
  }

  bool lies(const cv::Rect& box, Side side, const Candidate& anchor) const {
    const auto centre = centre_of(box);
    switch (side) {
      case Side::below:
        return centre.y > anchor.box.br().y;
      case Side::above:
        return centre.y < anchor.box.y;
      case Side::right_of:
        return centre.x > anchor.box.br().x && share_a_row(box, anchor.box);
      case Side::left_of:
        return centre.x < anchor.box.x && share_a_row(box, anchor.box);
      case Side::inside:
        break;
    }
    const auto container = container_of(anchor);
    return box != container && share_within(box, container) > 0.85;
  }

  /// In a table, what stands under a neighbouring heading yields to what stands under the anchor itself.
  bool in_another_column(const cv::Rect& box, Side side, const Candidate& anchor,
                         const std::vector<Candidate>& rivals) const {
    if ((side != Side::below && side != Side::above) || share_a_column(box, anchor.box)) return false;
    const auto in_line = [&](const Candidate& rival) {
      return rival.support == Support::sure && share_a_column(rival.box, anchor.box) && lies(rival.box, side, anchor);
    };
    const auto heads_it = [&](const Element& other) {
      return !other.covered && other.kind == Class::text && share_a_row(other.box, anchor.box) &&
             share_a_column(other.box, box);
    };
    return std::ranges::any_of(rivals, in_line) && std::ranges::any_of(screen_.elements, heads_it);
  }

  /// Nothing is inside a text, so a text stands for the panel or popup that it titles.
  cv::Rect container_of(const Candidate& anchor) const {
    if (anchor.element < 0 || screen_.elements[anchor.element].kind != Class::text) return anchor.box;
    const int parent = screen_.elements[anchor.element].parent;
    for (int above = parent; above >= 0; above = screen_.elements[above].parent) {
      if (screen_.elements[above].kind == Class::popup) return screen_.elements[above].box;
    }
    return parent < 0 ? cv::Rect({}, screen_.picture.size()) : screen_.elements[parent].box;
  }

  std::string what_shows(const std::string& wanted) const {
    constexpr size_t most_listed = 24;
    std::vector<std::string> texts;
    for (const auto& element : screen_.elements) {
      if (element.kind != Class::text || element.covered || texts.size() > most_listed) continue;
      texts.push_back(texts.size() < most_listed ? fmt::format("'{}'", element.text()) : "...");
    }
    const bool behind =
        std::ranges::count(text_candidates(screen_, wanted, true), Support::sure, &Candidate::support) > 0;
    return (behind ? "it is behind a popup, which shows " : "the screen shows ") + common::join(texts);
  }

  const Screen& screen_;
};

}  // namespace

Resolution resolve_image(const cv::Mat& picture, const ImageFile& image) {
  if (auto problem = vision::camera_problem(picture); !problem.empty()) return {.evidence = problem};
  return decide(image_candidates(picture, image));
}

Resolution resolve(const Screen& screen, const Locator& locator) {
  if (!screen.problem.empty()) return {.evidence = screen.problem};
  auto resolution = decide(Resolver(screen).candidates_for(locator));
  for (auto& place : resolution.places) {
    place.disabled = std::ranges::any_of(screen.elements, [&](const Element& element) {
      return element.disabled && element.box.contains(centre_of(place.box));
    });
  }
  return resolution;
}

}  // namespace screens
