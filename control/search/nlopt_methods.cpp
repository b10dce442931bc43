#include <nlopt.h>

#include <array>
#include <memory>
#include <set>

#include "control/search/methods.hpp"

namespace control {
namespace {

/// Maximises over the unit square.
class Optimiser {
 public:
  Optimiser(nlopt_algorithm algorithm, const Evaluate& evaluate, int most_runs)
      : handle_(nlopt_create(algorithm, 2), nlopt_destroy), evaluate_(evaluate) {
    nlopt_set_lower_bounds1(get(), 0);
    nlopt_set_upper_bounds1(get(), 1);
    nlopt_set_maxeval(get(), most_runs);
    nlopt_set_max_objective(get(), objective, this);
  }

  nlopt_opt get() const { return handle_.get(); }

  // Whatever NLopt ends with, such as rounding errors, the worst that was met still stands.
  Sample run(Sample start) {
    worst_ = start;
    std::array<double, 2> place = {start.spot.x, start.spot.y};
    double value = 0;
    nlopt_optimize(get(), place.data(), &value);
    if (ended_) std::rethrow_exception(ended_);
    return worst_;
  }

 private:
  // An exception must not pass through C.
  static double objective(unsigned /*size*/, const double* place, double* /*gradient*/, void* data) {
    auto& self = *static_cast<Optimiser*>(data);
    try {
      if (self.ended_ || std::isnan(place[0] + place[1])) return 0;
      const auto found = sample(self.evaluate_, {clamped({place[0], place[1]})})[0];
      self.worst_ = std::min(self.worst_, found, worse);
      return found.value;
    } catch (...) {
      self.ended_ = std::current_exception();
      nlopt_force_stop(self.get());
      return 0;
    }
  }

  std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> handle_;
  const Evaluate& evaluate_;
  Sample worst_;
  std::exception_ptr ended_;
};

}  // namespace

std::vector<Sample> sample(const Evaluate& evaluate, const std::vector<Spot>& spots) {
  std::vector<Sample> samples;
  for (const double value : evaluate(spots)) samples.push_back({spots[samples.size()], value});
  return samples;
}

void divide_rectangles(const Evaluate& evaluate, int most_runs) {
  // Left alone, DIRECT divides its best rectangle for ever, so what lies that close to an earlier spot is called
  // harmless.
  constexpr double finest_cells = 1e4;
  std::set<std::pair<long, long>> visited;
  const double harmless = std::ranges::min(evaluate(corners));
  const Evaluate coarsely = [&](const std::vector<Spot>& spots) {
    const auto cell = spots[0] * finest_cells;
    return visited.emplace(std::lround(cell.x), std::lround(cell.y)).second ? evaluate(spots) : std::vector{harmless};
  };
  Optimiser(NLOPT_GN_DIRECT, coarsely, most_runs).run({{0.5, 0.5}});
}

Sample climb(const Evaluate& evaluate, Sample start, double first_step, double last_step, int most_runs) {
  Optimiser optimiser(NLOPT_LN_BOBYQA, evaluate, most_runs);
  nlopt_set_initial_step1(optimiser.get(), first_step);
  nlopt_set_xtol_abs1(optimiser.get(), last_step);
  nlopt_set_stopval(optimiser.get(), worst_possible);
  return optimiser.run(start);
}

}  // namespace control
