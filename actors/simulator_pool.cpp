#include <deque>
#include <thread>

#include "actors/spawn.hpp"

namespace actors {
namespace {

constexpr Seconds batch_deadline = 400 * 86400;  // A worker itself keeps an FMU, or another node, to its timeout.
constexpr size_t most_waiting_batches = 10'000;
constexpr int most_couriers = 32;

/// The one place where workers are chosen. This machine's come first, since they answer soonest. While they are busy,
/// portable batches go to couriers: workers that pass them to other nodes, and run them only if that fails.
class SimulatorPool : public SimulatorActor::base {
 public:
  SimulatorPool(caf::actor_config& config, const SimulatorSetup& setup)
      : SimulatorActor::base(config),
        local_count_(setup.workers > 0 ? setup.workers : std::max(1U, std::thread::hardware_concurrency())),
        local_{setup},
        couriers_{setup} {
    local_.setup.elsewhere = nullptr;
  }

  behavior_type make_behavior() override {
    return {[this](control::Batch& batch) {
      auto promise = make_response_promise<control::BatchResult>();
      if (waiting_.size() == most_waiting_batches) return promise.deliver(failure("too many simulations wait"));
      waiting_.push_back({std::move(batch), promise});
      hand_out();
      return promise;
    }};
  }

  void on_exit() override {
    for (const auto& worker : std::exchange(all_, {})) send_exit(worker, caf::exit_reason::user_shutdown);
    for (auto& work : std::exchange(waiting_, {})) unanswered_.push_back(work.promise);
    for (auto& promise : std::exchange(unanswered_, {})) promise.deliver(failure("the workers were dismissed"));
    local_.idle.clear();
    couriers_.idle.clear();
  }

 private:
  struct Work {
    control::Batch batch;
    caf::typed_response_promise<control::BatchResult> promise;
  };
  struct Team {
    SimulatorSetup setup;
    std::vector<SimulatorActor> idle;
    size_t busy = 0;
  };

  size_t courier_count() const {
    auto* elsewhere = couriers_.setup.elsewhere;
    return elsewhere != nullptr ? std::clamp(elsewhere->simulators(), 0, most_couriers) : 0;
  }

  void hand_out() {
    for (auto work = waiting_.begin(); work != waiting_.end();) {
      const bool here = local_.busy < local_count_;
      if (!here && (!work->batch.portable || couriers_.busy >= courier_count())) {
        ++work;
        continue;
      }
      give(std::move(*work), here ? local_ : couriers_);
      work = waiting_.erase(work);
    }
  }

  void give(Work work, Team& team) {
    if (team.idle.empty()) team.idle.push_back(all_.emplace_back(spawn_simulator(system(), team.setup)));
    const auto worker = team.idle.back();
    team.idle.pop_back();
    ++team.busy;
    const auto finish = [this, &team, worker, promise = work.promise](auto outcome) {
      auto own = promise;
      own.deliver(std::move(outcome));
      team.idle.push_back(worker);
      --team.busy;
      hand_out();
    };
    const size_t workers = local_count_ + (work.batch.portable ? courier_count() : 0);
    request(worker, timespan(batch_deadline), std::move(work.batch))
        .then(
            [=](control::BatchResult& result) {
              result.workers = workers;
              finish(std::move(result));
            },
            [finish, this, promise = work.promise](const caf::error& error) {
              // An FMU that was stopped with the run is no error of its case, which the run's end leaves open.
              if (local_.setup.given_up && local_.setup.given_up()) return unanswered_.push_back(promise);
              finish(failure(cause_of(error, "a simulation worker")));
            });
  }

  size_t local_count_;
  Team local_;
  Team couriers_;
  std::vector<SimulatorActor> all_;
  std::deque<Work> waiting_;
  std::vector<caf::typed_response_promise<control::BatchResult>> unanswered_;
};

}  // namespace

SimulatorActor spawn_simulator_pool(caf::actor_system& system, const SimulatorSetup& setup) {
  return system.spawn<SimulatorPool>(setup);
}

}  // namespace actors
