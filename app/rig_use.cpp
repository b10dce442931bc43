#include "app/rig_use.hpp"

#include "app/signals.hpp"

namespace app {

// The embedded twin's cards are new in every run. Any others keep their counts, and may have been left in.
RigUse::RigUse(const std::optional<language::Rig>& rig, uint64_t seed, const std::vector<std::string>& faults,
               bool confirm_origin)
    : lasting_cards_(rig && !rig->twin_bench) {
  if (rig) connection_.emplace(*rig, seed, faults);
  ledger_ = lasting_cards_ ? std::make_unique<reports::CardLedger>(card_ledger_file())
                           : std::make_unique<reports::CardLedger>();
  if (rig) origin_.emplace(*rig, confirm_origin);
}

RigUse::~RigUse() {
  if (origin_ && !ran_) origin_->at_origin();
}

actors::RunSetup RigUse::setup(const execution::RunPlan& plan, actors::RunObserver& observer,
                               execution::StartingState state, const std::map<std::string, int64_t>& earlier_counters) {
  for (int lane = 0; const auto* terminal = plan.terminal_of(lane); ++lane) {
    if (terminal->card) state.pin_attempts[lane] = ledger_->attempts(actors::ledger_name(*plan.rig, *terminal->card));
  }
  state.cards_may_be_in = lasting_cards_;
  const auto twin_counters = [this, earlier_counters] {
    auto counters = earlier_counters;
    for (const auto& [name, count] : connection_ ? connection_->twin_counters() : decltype(counters)())
      counters[name] += count;
    return counters;
  };
  return {.plan = plan,
          .ledger = *ledger_,
          .observer = observer,
          .starting_state = std::move(state),
          .transports = connection_ ? connection_->transports() : actors::Transports{},
          .world = connection_ ? connection_->world() : std::nullopt,
          .twin_counters = twin_counters,
          .interrupted = interrupted};
}

actors::RunEnd RigUse::run(const actors::RunSetup& setup) {
  ran_ = true;
  auto end = actors::run(setup);
  if (origin_ && (end.parked || !end.gantry_used)) origin_->at_origin();
  return end;
}

}  // namespace app
