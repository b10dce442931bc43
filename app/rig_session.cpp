#include "app/rig_session.hpp"

#include <fmt/core.h>

#include "app/connection.hpp"
#include "app/lab_state.hpp"
#include "app/signals.hpp"
#include "common/text.hpp"

namespace app {

void RigOptions::add_twin_options(CLI::App& command) {
  command.add_option("--seed", seed, "For the twin")->type_name("N")->capture_default_str();
  command.add_option("--fault", faults, "Make the twin fail, or 'chaos'")
      ->type_name("KIND[:TERMINAL]@TIME")
      ->allow_extra_args(false);
}

void RigOptions::add_to(CLI::App& command) {
  command.add_option("--rig", rig, "The rig file, or 'twin' for the simulated one")->type_name("FILE")->required();
  command.add_flag("--confirm-origin", confirm_origin, "The tool of a machine without homing stands at its origin");
  add_twin_options(command);
}

language::Rig load_checked_rig(const std::filesystem::path& file) {
  language::Diagnostics diagnostics;
  language::Rig rig;
  diagnostics.attempt([&] { rig = language::load_rig(file, diagnostics); });
  if (diagnostics.empty() && rig.has_gantry) planning::check_reach(rig, diagnostics);
  diagnostics.throw_if_any();
  return rig;
}

ExitStatus work_on_rig(const language::Rig& rig, const RigOptions& options, const RigWork& work,
                       const std::function<bool()>& enough) {
  if (!rig.has_gantry) throw language::InputError("this command works the gantry, and the rig has none");
  catch_signals();
  const Connection connection(rig, options.seed, options.faults);
  const auto& transports = connection.transports();
  const auto world = connection.world().value_or(actors::VirtualWorld{});
  const auto stopped = [&] { return interrupted() || (enough && enough()); };
  const commissioning::Hardware hardware{transports.gantry,
                                         transports.feeders,
                                         transports.carriage_camera,
                                         transports.fixed_cameras,
                                         world.next_event,
                                         world.advance_to,
                                         stopped};
  commissioning::EventLoop loop(hardware);
  commissioning::Gantry gantry(loop, *hardware.gantry, rig);
  const OriginGuard origin(rig, options.confirm_origin);

  auto status = ExitStatus::interrupted;
  std::exception_ptr failure;
  try {
    status = work(hardware, loop, gantry);
  } catch (const commissioning::Interrupted&) {
    if (interrupted()) fmt::print("Interrupted.\n");
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    gantry.park();
    origin.at_origin();
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "orchestrator: the gantry could not be parked: {}\n", common::printable(error.what()));
    status = ExitStatus::rig_error;
  }
  if (const auto counters = connection.twin_counters(); !counters.empty()) {
    fmt::print("The twin counted {} collisions.\n", counters.at("collisions"));
  }
  if (failure) std::rethrow_exception(failure);
  return status;
}

}  // namespace app
