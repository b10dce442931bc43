#include "screens/match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "screens/alignment.hpp"
#include "screens/confirmation.hpp"
#include "screens/grouping.hpp"
#include "screens/proposals.hpp"

// Coarse to fine: a sweep with about a hundred pixels proposes places, alignment at two resolutions sifts them, and the
// few that are left are examined in full.
namespace screens {
namespace {

std::vector<double> scales_between(const MatchOptions& options, cv::Size wanted) {
  constexpr double ratio = 1.1;
  constexpr double least_side_px = 10;  // Shrunk further, too much looks alike.
  constexpr double least_area_px = 250;
  if (options.least_scale == options.most_scale) return {options.least_scale};
  const double smallest =
      std::max(least_side_px / std::min(wanted.width, wanted.height), std::sqrt(least_area_px / wanted.area()));
  const double low = std::clamp(std::min(smallest, 1.), options.least_scale, options.most_scale);
  const int count = std::max(1, cvCeil(std::log(options.most_scale / low) / std::log(ratio)));
  std::vector<double> scales(count);
  for (int i = 0; i < count; ++i) scales[i] = low * std::pow(options.most_scale / low, (i + 0.5) / count);
  return scales;
}

class Search {
 public:
  Search(const cv::Mat& wanted, const cv::Mat& picture)
      : wanted_(View::of(wanted)), step_(coarsest_step(wanted_)), picture_(picture), exposure_(Exposure::of(picture)) {
    exposure_.as_template = wanted.channels() == 3 && Exposure::of(wanted).is_camera();
  }

  /// How much shape the template has, apart from noise, in grey levels.
  double relief() const { return wanted_.shrunk(std::min(step_, 3.)).deviation(); }

  bool has_a_sure_match() const {
    constexpr double sure_score = 0.9;
    return std::ranges::any_of(examined_, [](const Match& match) { return match.score > sure_score; });
  }

  void run(const MatchOptions& options) {
    constexpr double sifting_pixels = 800;
    constexpr double final_pixels = 12'000;
    constexpr double perfect_score = 0.98;
    const size_t most = options.all ? most_matches : 60;
    std::vector<Proposal> proposals;
    for (const double scale : scales_between(options, wanted_.whole)) {
      std::ranges::copy(propose(wanted_, step_, picture_, scale, most), std::back_inserter(proposals));
    }
    keep_best(proposals, 0.35, 2 * most);
    const Aligner sifter(wanted_, std::max(sifting_pixels, 3 * cv::sum(wanted_.cover)[0] / (step_ * step_)), options);
    for (auto& proposal : proposals) proposal = sifter.aligned(picture_, proposal.pose);
    keep_best(proposals, 0.25, most);

    const Aligner finisher(wanted_, final_pixels, options);
    int tries_left = std::clamp(200'000 / wanted_.whole.area(), 4, 24);
    for (const auto& proposal : proposals) {
      const auto match = match_at(finisher.aligned(picture_, proposal.pose).pose);
      examined_.push_back(match);
      if ((!match.problem.empty() || !options.all) && --tries_left == 0) break;
      if (!options.all && match.score > perfect_score) break;
      if (!options.all && match.problem.empty()) tries_left = std::min(tries_left, 3);
    }
  }

  Matches result(bool all) {
    std::ranges::stable_sort(examined_, std::greater(), &Match::score);
    Matches matches;
    for (const auto& match : examined_) {
      const bool repeats = std::ranges::any_of(matches.found, [&](const Match& better) {
        return std::max(share_within(match.box, better.box), share_within(better.box, match.box)) > 0.3;
      });
      if (repeats) continue;
      if (match.problem.empty()) matches.found.push_back(match);
      if (!match.problem.empty() && !matches.nearest) matches.nearest = match;
    }
    matches.found.resize(std::min(matches.found.size(), all ? most_matches : 1));
    return matches;
  }

 private:
  /// Keeps the proposals within `margin` of the best that repeat no better one, in order.
  void keep_best(std::vector<Proposal>& proposals, double margin, size_t most) const {
    std::ranges::stable_sort(proposals, std::greater(), &Proposal::likeness);
    std::vector<Proposal> kept;
    std::vector<cv::Rect> boxes;
    for (const auto& proposal : proposals) {
      if (kept.size() == most || proposal.likeness < proposals[0].likeness - margin) break;
      const auto box = box_at(proposal.pose, wanted_.whole);
      if (std::ranges::any_of(boxes, [&](const cv::Rect& other) { return overlap_of(box, other) > 0.85; })) continue;
      kept.push_back(proposal);
      boxes.push_back(box);
    }
    proposals = std::move(kept);
  }

  Match match_at(const Pose& pose) {
    const double scale = scale_of(pose);
    const auto objection = examine(wanted_, picture_, pose, exposure_);
    // Of two places that fit alike, the one nearer the template's own size is the better.
    const double strangeness = std::min(0.4, std::abs(std::log(scale)));
    const double weight = objection.weight + strangeness * std::max(0., 1 - objection.weight);
    const double score =
        weight <= 1 ? std::lerp(1, least_match_score, weight) : least_match_score / std::pow(weight, 0.3);
    return {box_at(pose, wanted_.whole) & cv::Rect({}, picture_.size()), scale, score,
            std::string(weight <= 1 ? "" : objection.words)};
  }

  View wanted_;
  double step_;
  Pyramid picture_;
  Exposure exposure_;
  std::vector<Match> examined_;
};

}  // namespace

std::string describe(const Match& match) {
  return fmt::format("{}, scale {:.2f}, score {:.2f}{}{}", box_text(match.box), match.scale, match.score,
                     match.problem.empty() ? "" : ": ", match.problem);
}

Matches find_image(const cv::Mat& wanted, const cv::Mat& picture, const MatchOptions& options) {
  Search search(wanted, picture);
  const double usual = std::clamp(1., options.least_scale, options.most_scale);
  search.run({usual, usual, options.all});
  // One colour has no size of its own, and a faint shading fits parts of itself at any size.
  const bool flat = search.relief() < 2.5;
  const bool settled = search.has_a_sure_match() && (!options.all || search.relief() < 10);
  if (options.least_scale != options.most_scale && !flat && !settled) search.run(options);
  return search.result(options.all);
}

}  // namespace screens
