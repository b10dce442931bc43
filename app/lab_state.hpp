#pragma once

#include <filesystem>

#include "language/rig.hpp"

// What outlives a run on this computer.
namespace app {

/// In ORCHESTRATOR_STATE, or else the user's XDG state folder.
std::filesystem::path card_ledger_file();

/// Where the node of this name keeps results until they are handed over.
std::filesystem::path outbox_file(const std::string& node);

/// A machine without homing has its origin where the tool stands at start. This marks it as away from there, on disk,
/// so that after a kill or a fault the next command does not take some other place for the origin.
class OriginGuard {
 public:
  /// Throws std::runtime_error if the tool was left away, unless a person has `confirmed` the origin.
  OriginGuard(const language::Rig& rig, bool confirmed);
  ~OriginGuard();
  OriginGuard(const OriginGuard&) = delete;
  OriginGuard& operator=(const OriginGuard&) = delete;

  /// The tool is at the origin, having returned or never left.
  void at_origin() const;

 private:
  std::filesystem::path marker_;  // Empty for a machine that homes, and for the embedded twin.
  int locked_marker_ = -1;
};

}  // namespace app
