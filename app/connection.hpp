#pragma once

#include "actors/run.hpp"
#include "protocols/open_link.hpp"
#include "twin/twin.hpp"

namespace app {

/// Transports to the hardware that a rig file names, or to its embedded twin. Making one opens nothing.
class Connection {
 public:
  /// `seed` and `faults` are the twin's. Throws language::InputError.
  Connection(const language::Rig& rig, uint64_t seed, const std::vector<std::string>& faults);

  const actors::Transports& transports() const { return transports_; }
  /// Only with the embedded twin.
  std::optional<actors::VirtualWorld> world() const;
  /// By their names in summary.json. Empty without the embedded twin.
  std::map<std::string, int64_t> twin_counters() const;

 private:
  std::vector<std::shared_ptr<protocols::Link>> links_to(const language::Device& device) const;

  std::unique_ptr<twin::Twin> twin_;
  std::unique_ptr<protocols::IoThread> io_thread_;
  actors::Transports transports_;
};

}  // namespace app
