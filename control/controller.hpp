#pragma once

#include <optional>
#include <string>
#include <variant>

#include "control/fmu/fmu.hpp"
#include "control/pid.hpp"
#include "control/plant.hpp"
#include "control/settings.hpp"
#include "control/timing.hpp"

namespace control {

/// A loop written in YAML.
struct PidLoop {
  Plant plant;
  PidSettings pid;
};

/// A controller at the far end of a device's link.
struct DeviceLoop {
  std::optional<Plant> plant;  // Simulated here in lockstep. Without one, the whole loop is real.
  double safe = 0;             // The output that does no harm.
  bool stops_on_breach = true;
  Seconds timeout = 0;  // For each answer.
  Seconds rest = 0;     // In a real loop: at the safe output, before each run.
  Seconds gap = 0;      // In a real loop: the most between two samples, and by which the desired value may be late.
};

/// An entry under a suite's `controllers`. docs/controllers.md describes each setting.
struct Controller {
  std::string name;
  Timing timing;
  double smoothness_band = 0;
  double response_band = 0;
  Range desired;
  Range physical{-common::never, common::never};
  std::variant<DeviceLoop, PidLoop, Fmu> system;
};

/// Reads an FMU's description too. Throws Mistake.
Controller read_controller(const Node::Entry& entry);

}  // namespace control
