#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "app/connection.hpp"
#include "app/lab_state.hpp"
#include "app/rig_session.hpp"
#include "app/signals.hpp"
#include "commissioning/served_rig.hpp"
#include "commissioning/yaml_writer.hpp"
#include "common/text.hpp"
#include "twin/server.hpp"

namespace app {
namespace {

constexpr common::Seconds served_camera_lag = 0.25;  // A frame takes 50 ms, and the rest is for a busy computer.

struct ServeTwinOptions : RigOptions {
  std::filesystem::path out = "results/twin";
  uint16_t port = 0;
  int camera_lag_ms = 0;
};

// A new twin has new cards, and its tool stands at the origin.
void forget_earlier_twin(const language::Rig& rig) {
  reports::CardLedger ledger(card_ledger_file());
  for (const auto& terminal : rig.terminals) {
    if (!terminal.card) continue;
    if (const auto card = actors::ledger_name(rig, *terminal.card); ledger.attempts(card) != 0)
      ledger.set_attempts(card, 0);
  }
  OriginGuard(rig, true).at_origin();
}

ExitStatus serve_twin(const ServeTwinOptions& options) {
  catch_signals();
  const auto rig = load_checked_rig(options.rig_file());
  if (!rig.twin_bench) {
    throw language::InputError(
        fmt::format("{} has no 'twin' line, so there is nothing to serve; see config/rigs/twin.yaml", options.rig));
  }
  Connection(rig, options.seed, options.faults).transports();  // Refuses a rig that does not fit its bench.
  const auto rig_file = options.out / "rig.yaml";
  if (exists(rig_file) && language::read_source(rig_file)->text.find("orchestrator twin") == std::string::npos) {
    throw language::InputError(
        fmt::format("{} was not written by this command; choose another --out", rig_file.string()));
  }
  const common::Seconds added_lag = options.camera_lag_ms / 1000.0;
  twin::Server server(std::make_unique<twin::Twin>(*rig.twin_bench, options.seed, options.faults),
                      {weakly_canonical(absolute(options.out)), options.port, added_lag});
  const auto& at = server.addresses();
  const auto text = commissioning::served_rig_text(
      rig, {at.gantry, at.feeders, at.carriage_camera, at.fixed_cameras, served_camera_lag + added_lag, at.devices});
  commissioning::write_file(rig_file, text, true);
  std::filesystem::remove(options.out / "counters.json");
  forget_earlier_twin(load_checked_rig(rig_file));

  fmt::print("{}\n", common::printable(
                         fmt::format("Camera: {}\nThe simulated rig is serving: use --rig {}, and Ctrl-C to stop it.",
                                     at.carriage_camera, rig_file.string())));
  std::fflush(stdout);
  while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  server.stop();
  const auto counters = server.counters();
  const auto json = nlohmann::ordered_json{{"simulated", true},
                                           {"collisions", counters.collisions},
                                           {"charges", counters.charges},
                                           {"prompt_timeouts", counters.prompt_timeouts},
                                           {"blocked_cards", counters.blocked_cards}}
                        .dump() +
                    "\n";
  fmt::print("{}", json);
  commissioning::write_file(options.out / "counters.json", json);
  return ExitStatus::ok;
}

}  // namespace

Command twin_command(CLI::App& program) {
  auto options = std::make_shared<ServeTwinOptions>();
  options->rig = "twin";
  auto* command =
      program.add_subcommand("twin", "Serve a simulated rig in real time, and write a rig file that points at it");
  command->add_option("--rig", options->rig, "A rig file with a 'twin' line; else the built-in one")->type_name("FILE");
  command->add_option("--out", options->out, "For rig.yaml, the ports and counters.json; else results/twin")
      ->type_name("DIR");
  command->add_option("--port", options->port, "For the cameras, on 127.0.0.1; else any free one")->type_name("N");
  command->add_option("--camera-lag", options->camera_lag_ms, "Hold each frame back, as a buffering camera does")
      ->type_name("MS")
      ->check(CLI::Range(0, 5000).description(""));
  options->add_twin_options(*command);
  return {command, [options] { return serve_twin(*options); }};
}

}  // namespace app
