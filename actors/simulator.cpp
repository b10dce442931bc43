#include "control/simulator.hpp"
#include "actors/spawn.hpp"
#include "control/study.hpp"

namespace actors {
namespace {

/// Unlike a device's actor it blocks: on arithmetic, on an FMU's process or on another node. That is all that it is
/// for.
class SimulationWorker : public SimulatorActor::base {
 public:
  SimulationWorker(caf::actor_config& config, const SimulatorSetup& setup)
      : SimulatorActor::base(config),
        elsewhere_(setup.elsewhere),
        simulator_(control::Simulator::Options{.trusts_sender = true, .given_up = setup.given_up}) {}

  behavior_type make_behavior() override {
    return {[this](const control::Batch& batch) -> caf::result<control::BatchResult> {
      if (auto result = try_elsewhere(batch)) return std::move(*result);
      try {
        return simulator_->run(batch);
      } catch (const std::exception& error) {
        return failure(error.what());
      }
    }};
  }

  void on_exit() override { simulator_.reset(); }

 private:
  std::optional<control::BatchResult> try_elsewhere(const control::Batch& batch) const try {
    auto result = elsewhere_ != nullptr ? elsewhere_->simulate(batch) : std::nullopt;
    return result && answers(read_study(control::source_of(batch.study)), batch, *result) ? result : std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;  // Whatever went wrong there, the batch is run here.
  }

  execution::Elsewhere* elsewhere_;
  std::optional<control::Simulator> simulator_;
};

}  // namespace

SimulatorActor spawn_simulator(caf::actor_system& system, const SimulatorSetup& setup) {
  return setup.own_threads ? system.spawn<SimulationWorker, caf::detached>(setup)
                           : system.spawn<SimulationWorker>(setup);
}

}  // namespace actors
