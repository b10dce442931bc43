#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

#include "control/search/proposer.hpp"

// What each method asks for depends only on its seed and on the values so far.
namespace control {

using common::Area;

struct Sample {
  Spot spot;
  double value = 0;
};

inline constexpr Area unit_square{{0, 1}, {0, 1}};
inline const std::vector<Spot> corners = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};

/// Where a spot of the unit square lies if that is shrunk to `area`.
inline Spot within(const Area& area, Spot spot) {
  return {std::lerp(area.x.low, area.x.high, spot.x), std::lerp(area.y.low, area.y.high, spot.y)};
}

inline Spot clamped(Spot spot) {
  return {std::clamp(spot.x, 0.0, 1.0), std::clamp(spot.y, 0.0, 1.0)};
}

inline bool worse(const Sample& one, const Sample& other) {
  return one.value > other.value;
}

std::vector<Sample> sample(const Evaluate& evaluate, const std::vector<Spot>& spots);

/// The same on every platform, which the standard's distributions are not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  Spot spot() { return {fraction(), fraction()}; }
  /// In the unit square, and no further than `reach` from `centre` along either axis.
  Spot near(Spot centre, double reach) { return clamped(centre + (spot() - Spot{0.5, 0.5}) * (2 * reach)); }

 private:
  std::mt19937_64 engine_;
};

// ---- over the whole square

/// Spreads spots ever more finely, and climbs from those that stand out. It never ends by itself.
void scout(const Evaluate& evaluate, uint64_t seed);

/// The corners, which DIRECT would never reach, and then NLopt's DIRECT.
void divide_rectangles(const Evaluate& evaluate, int most_runs);

// ---- from a known spot

/// NLopt's BOBYQA, with steps from `first_step` down to `last_step`. Returns the worst that it met.
Sample climb(const Evaluate& evaluate, Sample start, double first_step, double last_step, int most_runs);
Sample anneal(const Evaluate& evaluate, Sample start, int steps, double reach, Random& random);
/// Fits a formula to 433 runs, anneals on that, and then briefly on the system.
void anneal_on_surrogate(const Evaluate& evaluate, Sample start, Random& random);

inline constexpr int annealing_steps = 1500;
inline constexpr double annealing_reach = 0.5;

}  // namespace control
