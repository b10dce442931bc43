#include <caf/scheduler/test_coordinator.hpp>
#include <catch2/catch.hpp>

#include "actors/spawn.hpp"
#include "tests/control/ordered.hpp"

TEST_CASE("the pool gives other machines only portable batches, and redoes those that they fail") {
  const bool portable = GENERATE(true, false);
  const auto order = order_of("search: {controller: loop, model: step, objective: precision}");
  caf::actor_system_config config;
  config.set("scheduler.policy", caf::atom("testing"));
  caf::actor_system system(config);
  auto& coordinator = dynamic_cast<caf::scheduler::test_coordinator&>(system.scheduler());

  std::map<std::string, int> batches;  // By worker.
  std::vector<caf::typed_response_promise<control::BatchResult>> never_answered;
  const auto pool = actors::spawn_simulator_pool(system, {1, false});
  for (const std::string kind : {"sound", "failing", "silent", "muddled"}) {
    const auto worker = system.spawn([&, kind](messages::SimulatorActor::pointer self) {
      return messages::SimulatorActor::behavior_type{[&, kind, self](const control::Batch& batch) {
        ++batches[kind];
        auto promise = self->make_response_promise<control::BatchResult>();
        if (kind == "silent") return never_answered.emplace_back(promise);
        if (kind == "failing") return promise.deliver(messages::failure("out of order"));
        return promise.deliver(kind == "sound" ? control::Simulator({}).run(batch) : control::BatchResult{});
      }};
    });
    caf::anon_send(pool, messages::AddSimulator{worker});
  }
  size_t right = 0;
  system.spawn([&](caf::event_based_actor* self) {
    for (int i = 0; i < 20; ++i) {
      const control::Batch batch{order.description, {{0, i / 20.0}}, {}, false, portable};
      self->request(pool, caf::infinite, batch).then([&, batch](const control::BatchResult& result) {
        right += result.scores == control::Simulator({}).run(batch).scores ? 1 : 0;
      });
    }
  });
  coordinator.run();
  CHECK(right == (portable ? 19 : 20));
  coordinator.clock().advance_time(std::chrono::minutes(1));
  coordinator.run();
  CHECK(right == 20);
  CHECK((batches["sound"] > 1) == portable);
  for (const auto* kind : {"failing", "silent", "muddled"}) CHECK(batches[kind] == (portable ? 1 : 0));

  for (auto& promise : std::exchange(never_answered, {})) promise.deliver(control::BatchResult{});
  caf::anon_send_exit(pool, caf::exit_reason::user_shutdown);
  coordinator.run();
  system.await_actors_before_shutdown(false);
}
