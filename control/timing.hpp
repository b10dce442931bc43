#pragma once

#include <cstddef>
#include <vector>

#include "common/time.hpp"

namespace control {

/// A run has two phases of equal length. Its samples are numbered from 0 to `last()`.
struct Timing {
  common::Seconds dt = 0;
  size_t phase = 0;   // In samples, like the next.
  size_t settle = 0;  // How long the loop may take to come to rest.

  size_t last() const { return 2 * phase; }
  size_t samples() const { return last() + 1; }
  /// The settled window runs from here to the end.
  size_t settled() const { return phase + 1 + settle; }
  common::Seconds time_of(size_t sample) const { return static_cast<double>(sample) * dt; }
};

/// What a system is given in one run.
struct Stimulus {
  std::vector<double> desired;  // At each sample, like the next.
  std::vector<double> disturbance;
  double target = 0;     // What the objectives compare the actual value with.
  size_t transient = 0;  // The sample from which they watch it come in.
};

}  // namespace control
