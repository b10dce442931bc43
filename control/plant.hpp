#pragma once

#include <array>
#include <vector>

#include "common/time.hpp"

namespace control {

/// A linear plant with a dead time, discretised exactly for an input that is held from one sample to the next.
class Plant {
 public:
  static constexpr size_t highest_order = 16;

  /// Coefficients in descending powers of s. The denominator's first is not 0, and the numerator has no more.
  Plant(const std::vector<double>& numerator, const std::vector<double>& denominator, common::Seconds dt,
        size_t delay_samples);

  /// False if its numbers overflow within one sample.
  bool finite() const;
  double output() const { return output_; }

  /// Goes on by one sample. The disturbance is added after the dead time.
  void advance(double input, double disturbance) {
    if (!delayed_.empty()) {
      std::swap(input, delayed_[oldest_]);
      if (++oldest_ == delayed_.size()) oldest_ = 0;
    }
    input += disturbance;
    const auto& state = states_[current_];
    auto& next = states_[current_ ^= 1];
    double output = feedthrough_ * input;
    const double* weight = transition_.data();
    for (size_t row = 0; row < order_; ++row) {
      double sum = 0;
      for (size_t column = 0; column < order_; ++column) sum += *weight++ * state[column];
      next[row] = sum += *weight++ * input;
      output += observer_[row] * sum;
    }
    output_ = output;
  }

 private:
  using State = std::array<double, highest_order>;

  size_t order_;
  std::vector<double> transition_;  // Each row ends with the weight of the input.
  State observer_{};
  double feedthrough_ = 0;
  std::array<State, 2> states_{};
  size_t current_ = 0;
  double output_ = 0;
  std::vector<double> delayed_;
  size_t oldest_ = 0;
};

}  // namespace control
