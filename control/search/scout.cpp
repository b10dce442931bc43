#include <list>
#include <numeric>

#include "common/time.hpp"
#include "control/linear_algebra.hpp"
#include "control/search/methods.hpp"

namespace control {
namespace {

constexpr size_t least_round = 24;
constexpr size_t neighbour_count = 8;
constexpr int rough_climb_runs = 14;
constexpr int fine_climb_runs = 40;

/// A narrow fault first shows as a value a little above the slope that its neighbours lie on, long before it shows as
/// the worst value. So climbs begin at such surprises, as well as at the worst spot.
class Scout {
 public:
  Scout(const Evaluate& evaluate, uint64_t seed) : evaluate_(evaluate), shift_(Random(seed).spot()) {}

  void run() {
    spread(corners, 32 - corners.size());
    while (true) {
      if (worst_.value < worst_possible) {
        climb_from(starts());
        polish();
      }
      spread({}, std::max(least_round, spread_.size() / 8));
    }
  }

 private:
  /// Adds the next spots of the R2 sequence, any stretch of which covers the square evenly.
  void spread(std::vector<Spot> spots, size_t count) {
    constexpr double plastic = 1.324717957244746;
    for (size_t i = 0; i < count; ++i) {
      const auto place = shift_ + Spot{1 / plastic, 1 / (plastic * plastic)} * static_cast<double>(++drawn_);
      spots.push_back({place.x - std::floor(place.x), place.y - std::floor(place.y)});
    }
    for (const auto& added : sample(evaluate_, spots)) {
      spread_.push_back(added);
      note(added);
    }
    std::stable_sort(spread_.begin(), spread_.end(), [](auto& one, auto& other) { return one.spot.x < other.spot.x; });
  }

  void note(const Sample& found) {
    if (!worse(found, worst_)) return;
    worst_ = found;
    worst_is_polished_ = false;
  }

  double spacing() const { return 1 / std::sqrt(static_cast<double>(spread_.size())); }

  std::vector<Sample> neighbours_of(size_t index) const {
    const auto centre = spread_[index].spot;
    const double reach = 2.5 * spacing();
    const auto left_of = [&](double x) {
      return std::partition_point(spread_.begin(), spread_.end(), [&](auto& each) { return each.spot.x < x; });
    };
    std::vector<Sample> near;
    std::copy_if(left_of(centre.x - reach), left_of(centre.x + reach), std::back_inserter(near),
                 [&](auto& each) { return &each != &spread_[index] && std::abs(each.spot.y - centre.y) < reach; });
    std::stable_sort(near.begin(), near.end(), [&](auto& one, auto& other) {
      return (one.spot - centre).length() < (other.spot - centre).length();
    });
    near.resize(std::min(near.size(), neighbour_count));
    return near;
  }

  /// By how much a value lies above the plane through its neighbours, beyond what they themselves stray from it.
  double surprise_at(size_t index) const {
    const auto near = neighbours_of(index);
    if (near.size() <= 3) return 0;  // Any three lie on a plane.
    std::vector<double> rows;
    std::vector<double> values;
    for (const auto& [spot, value] : near) {
      const auto apart = spot - spread_[index].spot;
      rows.insert(rows.end(), {1, apart.x, apart.y});
      values.push_back(value);
    }
    const auto plane = least_squares(rows, values);
    double stray = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      stray = std::max(stray, values[i] - std::inner_product(plane.begin(), plane.end(), &rows[3 * i], 0.0));
    }
    return spread_[index].value - plane[0] - stray;
  }

  std::vector<Sample> starts() {
    std::vector<std::pair<double, Sample>> ranked;
    ranked.reserve(spread_.size());
    for (size_t i = 0; i < spread_.size(); ++i) ranked.emplace_back(surprise_at(i), spread_[i]);
    std::stable_sort(ranked.begin(), ranked.end(), [](auto& one, auto& other) { return one.first > other.first; });
    std::vector<Sample> chosen;
    const auto choose = [&](const Sample& start) {
      const bool known = std::any_of(climbed_.begin(), climbed_.end(), [&](const Sample& each) {
        return each.value >= start.value && (each.spot - start.spot).length() < spacing() / 2;
      });
      if (known) return;
      chosen.push_back(start);
      climbed_.push_back(start);
    };
    choose(*std::min_element(spread_.begin(), spread_.end(), worse));
    const size_t most = std::max<size_t>(2, spread_.size() / 200);
    const double least_surprise = std::abs(worst_.value) / 100;
    for (const auto& [surprise, start] : ranked) {
      if (chosen.size() >= most || surprise <= least_surprise) break;
      choose(start);
    }
    return chosen;
  }

  /// Side by side, so that several workers have something to do.
  void climb_from(const std::vector<Sample>& starts) {
    const double step = 0.3 * spacing();
    std::vector<Sample> tops(starts.size());
    std::list<Proposer> climbers;
    for (size_t i = 0; i < starts.size(); ++i) {
      climbers.emplace_back(
          [&, i](const Evaluate& own) { tops[i] = climb(own, starts[i], step, step / 5, rough_climb_runs); });
    }
    const auto has_ended = [](const Proposer& climber) { return climber.wanted().empty(); };
    for (climbers.remove_if(has_ended); !climbers.empty(); climbers.remove_if(has_ended)) {
      std::vector<Spot> spots;
      for (const auto& climber : climbers) spots.push_back(climber.wanted()[0]);
      auto climber = climbers.begin();
      for (const double value : evaluate_(spots)) climber++->answer({value});
    }
    for (const auto& top : tops) {
      climbed_.push_back(top);
      note(top);
    }
  }

  void polish() {
    if (std::exchange(worst_is_polished_, true)) return;
    worst_ = climb(evaluate_, worst_, spacing() / 10, spacing() / 100, fine_climb_runs);
    climbed_.push_back(worst_);
  }

  const Evaluate& evaluate_;
  Spot shift_;
  size_t drawn_ = 0;
  std::vector<Sample> spread_;   // By x.
  std::vector<Sample> climbed_;  // Where climbs began, and where they ended.
  Sample worst_{{}, -common::never};
  bool worst_is_polished_ = false;
};

}  // namespace

void scout(const Evaluate& evaluate, uint64_t seed) {
  Scout(evaluate, seed).run();
}

}  // namespace control
