#include "actors/lab/network.hpp"

namespace actors {
namespace {

class ErrandWorker : public WorkerActor::base {
 public:
  explicit ErrandWorker(caf::actor_config& config) : WorkerActor::base(config) {}

  behavior_type make_behavior() override {
    return {[this](const lab::Errand& errand) -> lab::ErrandResult {
      try {
        return {worker_.perform(errand)};
      } catch (const std::exception&) {
        return {};  // Its sender does it, and so meets any fault itself.
      }
    }};
  }

 private:
  lab::ErrandWorker worker_;
};

}  // namespace

WorkerActor spawn_errand_worker(caf::actor_system& system) {
  return system.spawn<ErrandWorker>();
}

}  // namespace actors
