#include "control/plant.hpp"

#include <algorithm>
#include <cmath>

#include "control/linear_algebra.hpp"

namespace control {
namespace {

bool all_finite(const auto& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](double number) { return std::isfinite(number); });
}

}  // namespace

Plant::Plant(const std::vector<double>& numerator, const std::vector<double>& denominator, common::Seconds dt,
             size_t delay_samples)
    : order_(denominator.size() - 1), delayed_(delay_samples) {
  // Time is measured in units of the fastest pole, or the coefficients of a stiff plant would span too many decades.
  double rate = 0;
  for (size_t i = 1; i <= order_; ++i) {
    rate = std::max(rate, std::pow(std::abs(denominator[i] / denominator[0]), 1.0 / static_cast<double>(i)));
  }
  if (rate == 0) rate = 1;
  const auto scaled = [&](const std::vector<double>& polynomial, size_t i) {
    const size_t missing = denominator.size() - polynomial.size();
    return i < missing ? 0 : polynomial[i - missing] / denominator[0] / std::pow(rate, static_cast<double>(i));
  };

  // The controllable canonical form, with the held input as one more state.
  const size_t size = order_ + 1;
  std::vector<double> change(size * size);
  feedthrough_ = scaled(numerator, 0);
  for (size_t i = 0; i < order_; ++i) {
    change[i] = -scaled(denominator, i + 1) * rate * dt;
    change[i == 0 ? order_ : i * size + i - 1] = rate * dt;
    observer_[i] = scaled(numerator, i + 1) - feedthrough_ * scaled(denominator, i + 1);
  }
  transition_ = all_finite(change) ? matrix_exponential(change, size) : change;
}

bool Plant::finite() const {
  return all_finite(transition_) && all_finite(observer_) && std::isfinite(feedthrough_);
}

}  // namespace control
