#include <caf/scheduler/test_coordinator.hpp>
#include <catch2/catch.hpp>

#include "actors/spawn.hpp"
#include "tests/control/ordered.hpp"

namespace {

/// Of four batches it runs one, loses one, muddles one and throws at one.
struct UnreliableNodes : execution::Elsewhere {
  std::optional<vision::Reading> read_screen(const cv::Mat& /*frame*/, const vision::DisplaySetup& /*setup*/,
                                             const screens::Inquiry& /*inquiry*/) override {
    return std::nullopt;
  }
  int simulators() override { return 4; }
  std::optional<control::BatchResult> simulate(const control::Batch& batch) override {
    const int turn = asked++ % 4;
    if (turn == 0) return control::Simulator({}).run(batch);
    if (turn == 1) return std::nullopt;
    if (turn == 2) return control::BatchResult{{{1, 2}}};
    throw std::runtime_error("not CBOR");
  }

  int asked = 0;
};

}  // namespace

TEST_CASE("the pool gives other nodes only portable batches, and those that they fail are run here") {
  const bool portable = GENERATE(true, false);
  const auto order = order_of("search: {controller: loop, model: step, objective: precision}");
  UnreliableNodes nodes;
  caf::actor_system_config config;
  config.set("scheduler.policy", caf::atom("testing"));
  caf::actor_system system(config);
  system.await_actors_before_shutdown(false);
  auto& coordinator = dynamic_cast<caf::scheduler::test_coordinator&>(system.scheduler());

  const auto pool = actors::spawn_simulator_pool(system, {.workers = 1, .own_threads = false, .elsewhere = &nodes});
  int right = 0;
  system.spawn([&](caf::event_based_actor* self) {
    for (int i = 0; i < 20; ++i) {
      const control::Batch batch{order.description, {{0, i / 20.0}}, {}, false, portable};
      self->request(pool, caf::infinite, batch).then([&, batch](const control::BatchResult& result) {
        right += result.scores == control::Simulator({}).run(batch).scores ? 1 : 0;
        CHECK(result.workers == (portable ? 5 : 1));
      });
    }
  });
  coordinator.run();
  CHECK(right == 20);
  CHECK((portable ? nodes.asked >= 4 : nodes.asked == 0));
  caf::anon_send_exit(pool, caf::exit_reason::user_shutdown);
  coordinator.run();
}
