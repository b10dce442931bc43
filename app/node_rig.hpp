#pragma once

#include "lab/uplink.hpp"
#include "reports/journal.hpp"

namespace app {

/// The rig that a node offers, or none, and the runs that it does for its holders.
class NodeRig {
 public:
  enum class Suites { sent, local };

  /// Throws language::InputError.
  NodeRig(const std::optional<std::filesystem::path>& file, Suites suites, bool confirm_origin);

  lab::NodeInfo info() const;
  /// Checks the lease's suites, offers the cases that fit, runs those that are granted, and parks.
  lab::Farewell serve(lab::Uplink& uplink);

  /// Where searches keep their progress, if anywhere. Asked once the run has begun.
  std::function<reports::Journal*()> progress = [] { return nullptr; };
  int workers = 0;  // For its own searches; 0 is one a core.

 private:
  std::string run(lab::Uplink& uplink);

  std::optional<language::Rig> rig_;
  language::Masker secrets_;
  Suites suites_;
  bool confirm_origin_;
};

}  // namespace app
