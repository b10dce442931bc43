#pragma once

#include <stdexcept>

#include "control/batch.hpp"
#include "control/timing.hpp"

namespace control {

/// A run could not be made, which says nothing about the controller.
struct SimulationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A closed loop under test.
class System {
 public:
  virtual ~System() = default;

  /// One run from the reset state. Throws SimulationError.
  virtual Trace respond(const Stimulus& stimulus) = 0;
};

}  // namespace control
