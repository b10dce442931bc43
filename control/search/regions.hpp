#pragma once

#include "control/search/methods.hpp"

namespace control {

/// The unit square cut into equal regions, each with what was found in it.
class HeatMap {
 public:
  struct Region {
    Area area;
    size_t runs = 0;
    double sum = 0;
    size_t worst = 0;  // Among the samples, if there are runs.

    double mean() const { return sum / static_cast<double>(runs); }
  };

  HeatMap(int side, const std::vector<Sample>& samples);

  /// Regions count along x first.
  size_t index_of(Spot spot) const;
  const std::vector<Region>& regions() const { return regions_; }

 private:
  int side_;
  std::vector<Region> regions_;
};

/// ControllerTester's method: explore every region alike, then search within some.
struct RegionSearch {
  enum class Refiner { surrogate, annealing, local, direct };

  int side = 10;
  int points = 10;  // In each region.
  bool adaptive = true;
  size_t refined = 1;  // How many of the highest regions, unless some are chosen.
  bool ranks_by_mean = false;
  std::vector<Spot> chosen;  // A spot in each.
  Refiner refiner = Refiner::surrogate;

  size_t exploring_runs() const { return corners.size() + static_cast<size_t>(side) * side * points; }
  /// At the most.
  size_t runs() const;
  void run(const Evaluate& evaluate, uint64_t seed) const;
};

}  // namespace control
