#include <numeric>
#include <optional>

#include "control/linear_algebra.hpp"
#include "control/search/methods.hpp"

namespace control {
namespace {

/// A polynomial in a spot's coordinates, or the exponential of one.
class Surrogate {
 public:
  struct Form {
    int degree = 1;
    bool mixed = false;  // It has products of both coordinates.
    bool exponential = false;
  };

  Surrogate(Form form, const std::vector<Sample>& samples) : form_(form) {
    std::vector<double> rows;
    std::vector<double> values;
    for (const auto& [spot, value] : samples) {
      const auto row = terms(spot);
      rows.insert(rows.end(), row.begin(), row.end());
      values.push_back(form.exponential ? std::log(value) : value);
    }
    weights_ = least_squares(rows, values);
  }

  double at(Spot spot) const {
    const double sum = std::inner_product(weights_.begin(), weights_.end(), terms(spot).begin(), 0.0);
    return form_.exponential ? std::exp(sum) : sum;
  }

  double rms_error(const std::vector<Sample>& samples) const {
    double squares = 0;
    for (const auto& [spot, value] : samples) squares += std::pow(at(spot) - value, 2);
    return std::sqrt(squares / static_cast<double>(samples.size()));
  }

 private:
  std::vector<double> terms(Spot spot) const {
    std::vector<double> all;
    for (int i = 0; i <= form_.degree; ++i) {
      for (int j = 0; i + j <= form_.degree; ++j) {
        if (form_.mixed || i * j == 0) all.push_back(std::pow(2 * spot.x - 1, i) * std::pow(2 * spot.y - 1, j));
      }
    }
    return all;
  }

  Form form_;
  std::vector<double> weights_;
};

std::vector<Spot> random_spots(size_t count, Random& random) {
  std::vector<Spot> spots(count);
  std::generate(spots.begin(), spots.end(), [&] { return random.spot(); });
  return spots;
}

/// A grid, random spots, and more around the three worst. The worst comes first.
std::vector<Sample> samples_to_fit(const Evaluate& evaluate, Sample start, Random& random) {
  constexpr int side = 16;
  auto spots = random_spots(64, random);
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) spots.push_back({i / (side - 1.0), j / (side - 1.0)});
  }
  auto samples = sample(evaluate, spots);
  samples.push_back(start);
  std::stable_sort(samples.begin(), samples.end(), worse);
  spots.clear();
  for (int i = 0; i < 3 * 16; ++i) spots.push_back(random.near(samples[i / 16].spot, 1.0 / side));
  for (const auto& added : sample(evaluate, spots)) samples.push_back(added);
  std::stable_sort(samples.begin(), samples.end(), worse);
  return samples;
}

/// The simplest that misses the checks by no more than 1% of the worst value.
std::optional<Surrogate> first_fit(const std::vector<Sample>& samples, const std::vector<Sample>& checks) {
  const std::vector<Surrogate::Form> forms = {{1},       {1, false, true}, {2},       {3},      {4},
                                              {2, true}, {3, true},        {4, true}, {8, true}};
  for (const auto form : forms) {
    if (form.exponential && samples.back().value <= 0) continue;
    Surrogate surrogate(form, samples);
    if (surrogate.rms_error(checks) <= 0.01 * std::abs(samples.front().value)) return surrogate;
  }
  return std::nullopt;
}

}  // namespace

Sample anneal(const Evaluate& evaluate, Sample start, int steps, double reach, Random& random) {
  constexpr double first_tolerance = 0.05;  // Of the worst value.
  constexpr double last_heat = 0.002;
  Sample worst = start;
  Sample current = start;
  for (int step = 0; step < steps && worst.value < worst_possible; ++step) {
    const double heat = std::pow(last_heat, static_cast<double>(step) / steps);
    const auto tried = sample(evaluate, {random.near(current.spot, reach * heat)})[0];
    const double tolerance = -std::log(1 - random.fraction()) * first_tolerance * heat * std::abs(worst.value);
    if (tried.value >= current.value - tolerance) current = tried;
    worst = std::min(worst, tried, worse);
  }
  return worst;
}

void anneal_on_surrogate(const Evaluate& evaluate, Sample start, Random& random) {
  const auto samples = samples_to_fit(evaluate, start, random);
  const auto surrogate = first_fit(samples, sample(evaluate, random_spots(64, random)));
  const auto& worst = samples.front();
  if (!surrogate) {
    anneal(evaluate, worst, annealing_steps, annealing_reach, random);
    return;
  }
  const auto foresee = [&](const std::vector<Spot>& spots) { return std::vector{surrogate->at(spots[0])}; };
  const auto foreseen = anneal(foresee, {worst.spot, surrogate->at(worst.spot)}, 1000, annealing_reach, random);
  anneal(evaluate, std::min(worst, sample(evaluate, {foreseen.spot})[0], worse), 99, annealing_reach / 5, random);
}

}  // namespace control
