#pragma once

#include <functional>
#include <memory>

#include "control/batch.hpp"

namespace control {

/// Runs batches, one at a time. It keeps the last study's systems, so that an FMU's process serves many.
class Simulator {
 public:
  struct Options {
    bool trusts_sender = false;           // Else it takes only loops written in YAML: an FMU is native code.
    std::function<bool()> given_up = {};  // Asked while waiting for an FMU.
  };

  explicit Simulator(Options options);
  ~Simulator();

  /// Throws std::runtime_error if a run cannot be made, or the batch makes no sense.
  BatchResult run(const Batch& batch);

 private:
  struct Bench;

  Options options_;
  std::unique_ptr<Bench> bench_;
};

}  // namespace control
