#pragma once

#include "app/connection.hpp"
#include "app/lab_state.hpp"

namespace app {

/// A rig, or none, made ready for one run: its transports, its origin and its cards' counts. Nothing moves until `run`.
class RigUse {
 public:
  /// Throws language::InputError, or std::runtime_error if a person must see to the rig.
  RigUse(const std::optional<language::Rig>& rig, uint64_t seed, const std::vector<std::string>& faults,
         bool confirm_origin);
  ~RigUse();
  RigUse(const RigUse&) = delete;
  RigUse& operator=(const RigUse&) = delete;

  /// Fills in the rig's part. `earlier_counters` are the twin's before a resume.
  actors::RunSetup setup(const execution::RunPlan& plan, actors::RunObserver& observer, execution::StartingState state,
                         const std::map<std::string, int64_t>& earlier_counters = {});
  actors::RunEnd run(const actors::RunSetup& setup);

 private:
  std::optional<Connection> connection_;
  std::unique_ptr<reports::CardLedger> ledger_;
  std::optional<OriginGuard> origin_;
  bool lasting_cards_;
  bool ran_ = false;
};

}  // namespace app
