#include "control/search/regions.hpp"

#include <numeric>

#include "common/time.hpp"

namespace control {
namespace {

constexpr int surrogate_runs = 433;
constexpr int local_runs = 100;
constexpr int direct_runs = 200;

/// Of several random spots, the one furthest from its nearest earlier one.
Spot loneliest_spot(const std::vector<Spot>& earlier, int candidates, Random& random) {
  Spot chosen;
  double widest = -1;
  for (int i = 0; i < candidates; ++i) {
    const auto spot = random.spot();
    double room = common::never;
    for (const auto& other : earlier) {
      const auto apart = spot - other;
      room = std::min(room, apart.x * apart.x + apart.y * apart.y);
    }
    if (room > widest) std::tie(chosen, widest) = std::pair(spot, room);
  }
  return chosen;
}

std::vector<Spot> spots_to_explore(const RegionSearch& search, Random& random) {
  auto spots = corners;
  const HeatMap empty(search.side, {});
  for (const auto& region : empty.regions()) {
    std::vector<Spot> own;
    for (int i = 0; i < search.points; ++i) {
      own.push_back(loneliest_spot(own, search.adaptive ? 10 : 1, random));
      spots.push_back(within(region.area, own.back()));
    }
  }
  return spots;
}

std::vector<size_t> regions_to_refine(const RegionSearch& search, const HeatMap& map,
                                      const std::vector<Sample>& samples) {
  std::vector<size_t> order;
  order.reserve(search.chosen.size());
  for (const auto& spot : search.chosen) order.push_back(map.index_of(spot));
  if (!order.empty()) return order;
  const auto height = [&](size_t index) {
    const auto& region = map.regions()[index];
    return search.ranks_by_mean ? region.mean() : samples[region.worst].value;
  };
  order.resize(map.regions().size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t one, size_t other) { return height(one) > height(other); });
  order.resize(std::min(order.size(), search.refined));
  return order;
}

/// The refiners take the region for the whole square.
void refine_region(RegionSearch::Refiner refiner, const Evaluate& evaluate, const Area& area, Sample start,
                   Random& random) {
  using Refiner = RegionSearch::Refiner;
  const auto inside = [&](std::vector<Spot> spots) {
    for (auto& spot : spots) spot = within(area, spot);
    return evaluate(spots);
  };
  const auto share = [](common::Range range, double value) { return (value - range.low) / (range.high - range.low); };
  start.spot = clamped({share(area.x, start.spot.x), share(area.y, start.spot.y)});
  if (refiner == Refiner::surrogate) anneal_on_surrogate(inside, start, random);
  if (refiner == Refiner::annealing) anneal(inside, start, annealing_steps, annealing_reach, random);
  if (refiner == Refiner::local) climb(inside, start, 0.2, 0.001, local_runs);
  if (refiner == Refiner::direct) divide_rectangles(inside, direct_runs - std::ssize(corners));
}

}  // namespace

HeatMap::HeatMap(int side, const std::vector<Sample>& samples) : side_(side) {
  const auto part = [&](int i) { return common::Range{1.0 * i / side, (i + 1.0) / side}; };
  for (int i = 0; i < side * side; ++i) regions_.push_back({{part(i % side), part(i / side)}});
  for (size_t i = 0; i < samples.size(); ++i) {
    auto& region = regions_[index_of(samples[i].spot)];
    if (region.runs++ == 0 || worse(samples[i], samples[region.worst])) region.worst = i;
    region.sum += samples[i].value;
  }
}

size_t HeatMap::index_of(Spot spot) const {
  const auto part = [&](double share) { return std::clamp(static_cast<int>(share * side_), 0, side_ - 1); };
  return part(spot.y) * side_ + part(spot.x);
}

size_t RegionSearch::runs() const {
  const size_t each = refiner == Refiner::local ? local_runs
                      : refiner == Refiner::direct
                          ? direct_runs
                          : annealing_steps + (refiner == Refiner::surrogate ? surrogate_runs : 0);
  return exploring_runs() + each * (chosen.empty() ? refined : chosen.size());
}

void RegionSearch::run(const Evaluate& evaluate, uint64_t seed) const {
  Random random(seed);
  const auto samples = sample(evaluate, spots_to_explore(*this, random));
  const HeatMap map(side, samples);
  for (const auto index : regions_to_refine(*this, map, samples)) {
    const auto& region = map.regions()[index];
    refine_region(refiner, evaluate, region.area, samples[region.worst], random);
  }
}

}  // namespace control
