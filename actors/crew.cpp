#include "actors/crew.hpp"

#include <thread>

namespace actors {

template <class Visit>
void Crew::for_each_device(Visit&& visit) {
  visit(gantry);
  visit(feeder_board);
  visit(simulators);
  for (auto& feeder : feeders_) visit(feeder);
  for (auto& camera : cameras_) visit(camera.second);
  for (auto& reader : readers_) visit(reader);
  for (auto& device : under_test_) visit(device.second);
}

void Crew::start(SchedulerActor::pointer scheduler, const Context& context, bool uses_rig) {
  scheduler_ = scheduler;
  context_ = &context;
  const auto& setup = context.setup;
  const auto handle = caf::actor_cast<SchedulerActor>(scheduler);
  journal = spawn_journal(scheduler->system(), context, handle);
  scheduler->monitor(journal);
  for (int lane = 0; lane < setup.plan.lane_count(); ++lane) {
    const auto& attempts = setup.starting_state.pin_attempts;
    runners.push_back(spawn_case_runner(scheduler->system(), context, lane,
                                        attempts.contains(lane) ? attempts.at(lane) : 0, handle, journal));
    scheduler->monitor(runners.back());
  }
  for (const auto* device : setup.plan.devices_used()) under_test_[device];
  if (!uses_rig) return fill_vacancies();
  const auto terminals = context.rig().terminals.size();
  grbl_ = std::make_shared<protocols::GrblDriver>(
      protocols::GrblSetup{context.rig().gantry.homing, context.rig().gantry.zero});
  feeders_.resize(terminals);
  // The virtual clock has one thread, and its results must not depend on the number of cores.
  readers_.resize(setup.world ? 1
                              : std::max<size_t>(1, std::min<size_t>(std::thread::hardware_concurrency(), terminals)));
  fill_vacancies();
}

void Crew::fill_vacancies() {
  auto& system = scheduler_->system();
  const auto& transports = context_->setup.transports;
  const auto handle = caf::actor_cast<SchedulerActor>(scheduler_);
  const auto fill = [&](auto& place, auto&& spawn) {
    if (place) return;
    place = spawn();
    scheduler_->monitor(place);
  };
  for (auto& device : under_test_) {
    fill(device.second, [&] { return spawn_dut(system, *context_, *device.first, journal); });
  }
  const auto& cases = context_->setup.plan.cases;
  if (std::any_of(cases.begin(), cases.end(), [](auto& planned) { return planned.profile.simulates; })) {
    const auto& setup = context_->setup;
    const SimulatorSetup workers{setup.world ? 1 : setup.workers, !setup.world, setup.interrupted,
                                 setup.world ? nullptr : setup.elsewhere};
    fill(simulators, [&] { return spawn_simulator_pool(system, workers); });
  }
  if (grbl_) fill(gantry, [&] { return spawn_gantry(system, *context_, grbl_, handle, journal); });
  for (auto& reader : readers_) fill(reader, [&] { return spawn_ocr_worker(system, *context_); });
  for (size_t lane = 0; lane < feeders_.size(); ++lane) {
    const auto& terminal = context_->rig().terminals[lane];
    if (terminal.feeder || terminal.power_channel) {
      fill(feeder_board, [&] { return spawn_feeder_board(system, *context_, handle); });
      fill(feeders_[lane], [&] { return spawn_feeder(system, terminal, feeder_board); });
    }
    auto& camera = cameras_[terminal.camera ? terminal.name : ""];
    const auto& source = terminal.camera ? transports.fixed_cameras.at(terminal.name) : transports.carriage_camera;
    const Seconds lag = terminal.camera ? terminal.camera->setup.lag : context_->rig().camera.lag;
    if (source) fill(camera, [&] { return spawn_camera(system, *context_, *source, lag, journal); });
    scheduler_->send(runners[lane], Devices{gantry, feeders_[lane], camera, readers_[lane % readers_.size()],
                                            under_test_, simulators});
  }
  for (size_t lane = feeders_.size(); lane < runners.size(); ++lane) {
    scheduler_->send(runners[lane], Devices{.gantry = gantry, .under_test = under_test_, .simulators = simulators});
  }
}

bool Crew::restart(const caf::actor_addr& ended) {
  constexpr int most_restarts_in_a_row = 10;
  constexpr Seconds calm = 600;
  const auto is_it = [&](const auto& member) { return member && member.address() == ended; };
  if (is_it(journal) || std::any_of(runners.begin(), runners.end(), is_it)) return false;
  if (context_->now() > last_restart_ + calm) recent_restarts_ = 0;
  last_restart_ = context_->now();
  if (is_it(gantry)) {
    grbl_->disconnected("its actor ended");
    grbl_->take_events();
  }
  for (auto& feeder : feeders_) {
    if (!feeder || !is_it(feeder_board)) continue;
    scheduler_->demonitor(feeder.address());
    scheduler_->send_exit(std::exchange(feeder, nullptr), caf::exit_reason::user_shutdown);
  }
  for_each_device([&](auto& member) {
    if (is_it(member)) member = nullptr;
  });
  fill_vacancies();
  return ++recent_restarts_ <= most_restarts_in_a_row;
}

void Crew::dismiss() {
  const auto dismiss_one = [&](auto& member) {
    if (member) scheduler_->send_exit(std::exchange(member, nullptr), caf::exit_reason::user_shutdown);
  };
  for_each_device(dismiss_one);
  for (auto& runner : runners) dismiss_one(runner);
  dismiss_one(journal);
}

}  // namespace actors
