#include "actors/spawn.hpp"

namespace actors {
namespace {

FeederActor::behavior_type feeder(FeederActor::pointer self, const language::Terminal* terminal,
                                  FeederBoardActor board) {
  return {
      [=](Sweep sweep) {
        return self->delegate(board, BoardCommand{false, terminal->feeder.value().servo, sweep.angle_degrees});
      },
      [=](SwitchPower power) {
        return self->delegate(board, BoardCommand{true, terminal->power_channel.value(), power.on ? 1 : 0});
      },
  };
}

}  // namespace

FeederActor spawn_feeder(caf::actor_system& system, const language::Terminal& terminal, FeederBoardActor board) {
  return system.spawn(feeder, &terminal, std::move(board));
}

}  // namespace actors
