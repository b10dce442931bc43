#pragma once

#include <future>

#include "actors/context.hpp"
#include "protocols/grbl_driver.hpp"

// One file for each.
namespace actors {

/// Starts and supervises all the others, and fulfils `end` once they have been told to exit.
SchedulerActor spawn_scheduler(caf::actor_system& system, const Context& context, std::promise<RunEnd>& end);

JournalActor spawn_journal(caf::actor_system& system, const Context& context, SchedulerActor scheduler);
RunnerActor spawn_case_runner(caf::actor_system& system, const Context& context, int lane, int pin_attempts,
                              SchedulerActor scheduler, JournalActor journal);
/// The driver outlives a restart, so that a machine without homing does not take a new origin.
GantryActor spawn_gantry(caf::actor_system& system, const Context& context,
                         std::shared_ptr<protocols::GrblDriver> driver, SchedulerActor scheduler, JournalActor journal);
FeederBoardActor spawn_feeder_board(caf::actor_system& system, const Context& context, SchedulerActor scheduler);
FeederActor spawn_feeder(caf::actor_system& system, const language::Terminal& terminal, FeederBoardActor board);
CameraActor spawn_camera(caf::actor_system& system, const Context& context, protocols::FrameSource& source, Seconds lag,
                         JournalActor journal);
DutActor spawn_dut(caf::actor_system& system, const Context& context, const language::Device& device,
                   JournalActor journal);
OcrActor spawn_ocr_worker(caf::actor_system& system, const Context& context);

struct SimulatorSetup {
  int workers = 0;          // On this machine. 0 gives one for each core.
  bool own_threads = true;  // False under the virtual clock.
  std::function<bool()> given_up;
  execution::Elsewhere* elsewhere = nullptr;
};
SimulatorActor spawn_simulator(caf::actor_system& system, const SimulatorSetup& setup);
/// Hands each batch to a free worker, and starts workers as it needs them.
SimulatorActor spawn_simulator_pool(caf::actor_system& system, const SimulatorSetup& setup);

/// On a thread of its own in real time, for work that would hold up the others.
template <class Actor, class... Arguments>
auto spawn_apart(caf::actor_system& system, const Context& context, Arguments&&... arguments) {
  if (context.setup.world) return system.spawn<Actor>(&context, std::forward<Arguments>(arguments)...);
  return system.spawn<Actor, caf::detached>(&context, std::forward<Arguments>(arguments)...);
}

}  // namespace actors
