#include <deque>
#include <thread>

#include "actors/spawn.hpp"

namespace actors {
namespace {

constexpr Seconds remote_batch_deadline = 30;          // A portable batch takes milliseconds.
constexpr Seconds local_batch_deadline = 400 * 86400;  // The worker itself keeps an FMU to its timeout.
constexpr size_t most_waiting_batches = 10'000;

/// The one place where workers are chosen.
class SimulatorPool : public SimulatorPoolActor::base {
 public:
  SimulatorPool(caf::actor_config& config, LocalSimulators setup)
      : SimulatorPoolActor::base(config),
        setup_(std::move(setup)),
        most_local_(setup_.count > 0 ? setup_.count : std::max(1U, std::thread::hardware_concurrency())) {}

  behavior_type make_behavior() override {
    return {
        [this](control::Batch& batch) {
          auto promise = make_response_promise<control::BatchResult>();
          if (waiting_.size() == most_waiting_batches) return promise.deliver(failure("too many simulations wait"));
          waiting_.push_back(std::make_shared<Work>(Work{std::move(batch), promise}));
          hand_out();
          return promise;
        },
        [this](AddSimulator& added) {
          ++remote_count_;
          idle_remote_.push_back(std::move(added.worker));
          hand_out();
        },
    };
  }

  void on_exit() override {
    for (const auto& worker : std::exchange(local_, {})) send_exit(worker, caf::exit_reason::user_shutdown);
    for (const auto& work : std::exchange(waiting_, {})) work->promise.deliver(failure("the workers were dismissed"));
    idle_local_.clear();
    idle_remote_.clear();
  }

 private:
  struct Work {
    control::Batch batch;
    caf::typed_response_promise<control::BatchResult> promise;
  };

  // This machine's workers come first, since they answer soonest.
  void hand_out() {
    for (auto work = waiting_.begin(); work != waiting_.end();) {
      if (idle_local_.empty() && local_.size() < most_local_) {
        local_.push_back(spawn_simulator(system(), {true, setup_.given_up}, setup_.own_threads));
        idle_local_.push_back(local_.back());
      }
      const bool remote = idle_local_.empty();
      auto& idle = remote ? idle_remote_ : idle_local_;
      if (idle.empty()) return;
      if (remote && !(*work)->batch.portable) {
        ++work;
        continue;
      }
      give(*work, idle.back(), remote);
      idle.pop_back();
      work = waiting_.erase(work);
    }
  }

  void give(const std::shared_ptr<Work>& work, const SimulatorActor& worker, bool remote) {
    request(worker, timespan(remote ? remote_batch_deadline : local_batch_deadline), work->batch)
        .then(
            [=, this](control::BatchResult& result) {
              if (remote && result.scores.size() != work->batch.points.size()) return redo_here(work);
              (remote ? idle_remote_ : idle_local_).push_back(worker);
              result.workers = most_local_ + (work->batch.portable ? remote_count_ : 0);
              work->promise.deliver(std::move(result));
              hand_out();
            },
            [=, this](const caf::error& error) {
              if (remote) return redo_here(work);
              idle_local_.push_back(worker);
              work->promise.deliver(failure(cause_of(error, "a simulation worker")));
              hand_out();
            });
  }

  /// Its remote worker is not asked again.
  void redo_here(const std::shared_ptr<Work>& work) {
    --remote_count_;
    work->batch.portable = false;
    waiting_.push_front(work);
    hand_out();
  }

  LocalSimulators setup_;
  size_t most_local_;
  size_t remote_count_ = 0;
  std::vector<SimulatorActor> local_;
  std::vector<SimulatorActor> idle_local_;
  std::vector<SimulatorActor> idle_remote_;
  std::deque<std::shared_ptr<Work>> waiting_;
};

}  // namespace

SimulatorPoolActor spawn_simulator_pool(caf::actor_system& system, LocalSimulators local) {
  return system.spawn<SimulatorPool>(std::move(local));
}

}  // namespace actors
