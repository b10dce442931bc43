#include <caf/scheduler/test_coordinator.hpp>

#include "actors/spawn.hpp"

namespace actors {
namespace {

// Lets the actors do all they can, then jumps to whatever is due next: one of their timers, or the world.
void advance_virtual_time(caf::scheduler::test_coordinator& coordinator, const Context& context) {
  constexpr size_t messages_between_checks = 1000;
  if (coordinator.run(messages_between_checks) > 0) return;
  const auto* desk = context.setup.desk;
  const auto free_until = desk != nullptr ? desk->free_until() : common::never;
  if (!free_until) return;
  const auto& world = *context.setup.world;
  auto& clock = coordinator.clock();
  const Seconds world_due = std::min(world.next_event() + context.setup.start_time, *free_until) - context.now();
  auto step = world_due > 0 ? timespan(world_due) : caf::timespan(0);
  if (clock.has_pending_timeout()) step = std::min<caf::timespan>(step, clock.schedule().begin()->first - clock.now());
  if (!clock.has_pending_timeout() && world_due == common::never) throw std::logic_error("the run is stuck");
  clock.advance_time(step);
  world.advance_to(context.now() - context.setup.start_time);
}

}  // namespace

RunEnd run(const RunSetup& setup) {
  caf::actor_system_config config;
  // Work sharing sleeps when idle, where the default policy polls.
  config.set("scheduler.policy", setup.world ? caf::atom("testing") : caf::atom("sharing"));
  config.set("scheduler.max-threads", 2);
  caf::actor_system system(config);
  system.await_actors_before_shutdown(false);
  auto* coordinator = dynamic_cast<caf::scheduler::test_coordinator*>(&system.scheduler());
  const Context context{setup, system.clock(), system.clock().now()};
  std::promise<RunEnd> end_promise;
  auto end = end_promise.get_future();
  const auto scheduler = spawn_scheduler(system, context, end_promise);

  constexpr std::chrono::milliseconds poll_interval(50);
  constexpr std::chrono::milliseconds at_once(0);
  const auto end_patience = coordinator != nullptr || setup.desk != nullptr ? at_once : poll_interval;
  for (bool told = false; end.wait_for(end_patience) != std::future_status::ready;) {
    if (setup.interrupted() && !std::exchange(told, true)) caf::anon_send(scheduler, Interrupt{});
    if (setup.desk != nullptr) {
      const bool busy = coordinator != nullptr && coordinator->has_job();
      if (auto orders = setup.desk->next(context.now(), busy ? at_once : poll_interval))
        caf::anon_send(scheduler, std::move(*orders));
    }
    if (coordinator != nullptr) advance_virtual_time(*coordinator, context);
  }
  if (coordinator != nullptr) {
    coordinator->run();
    coordinator->clock().cancel_all();
  } else {
    system.await_all_actors_done();
  }
  return end.get();
}

}  // namespace actors
