#include "actors/spawn.hpp"

namespace actors {
namespace {

/// Unlike a device's actor it blocks, on arithmetic or on an FMU's process. That is all that it is for.
class SimulationWorker : public SimulatorActor::base {
 public:
  SimulationWorker(caf::actor_config& config, control::Simulator::Options options)
      : SimulatorActor::base(config), simulator_(std::in_place, std::move(options)) {}

  behavior_type make_behavior() override {
    return {[this](const control::Batch& batch) -> caf::result<control::BatchResult> {
      try {
        return simulator_->run(batch);
      } catch (const std::exception& error) {
        return failure(error.what());
      }
    }};
  }

  void on_exit() override { simulator_.reset(); }

 private:
  std::optional<control::Simulator> simulator_;
};

}  // namespace

SimulatorActor spawn_simulator(caf::actor_system& system, control::Simulator::Options options, bool own_thread) {
  return own_thread ? system.spawn<SimulationWorker, caf::detached>(std::move(options))
                    : system.spawn<SimulationWorker>(std::move(options));
}

}  // namespace actors
