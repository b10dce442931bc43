#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "control/fmu/wire.hpp"
#include "control/settings.hpp"

namespace control {

class System;

/// A closed loop in a co-simulation FMU of FMI 2 or 3, as checked against its model description.
struct Fmu {
  std::filesystem::path file;
  size_t checksum = 0;  // Of its bytes.
  int version = 0;
  std::string token;    // FMI 2 calls it the GUID.
  std::string library;  // Within the archive.
  wire::Variable desired;
  std::optional<wire::Variable> disturbance;
  wire::Variable actual;
  std::vector<wire::Parameter> parameters;
  Seconds timeout = 0;  // For one run.
};

/// Reads a controller's `fmu`, `signals`, `parameters` and `timeout`. Runs none of its code. Throws Mistake.
Fmu read_fmu(const Settings& controller);

/// Runs it in a child process, which is started when first needed and again after a failure.
std::unique_ptr<System> make_fmu_system(const Fmu& fmu, Seconds dt, std::function<bool()> given_up);

}  // namespace control
