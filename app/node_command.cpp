#include <fmt/chrono.h>

#include <future>
#include <thread>

#include "actors/lab/lab.hpp"
#include "app/commands.hpp"
#include "app/lab_state.hpp"
#include "app/node_rig.hpp"
#include "app/signals.hpp"
#include "common/text.hpp"

namespace app {
namespace {

struct NodeOptions {
  std::string rig;
  std::string listen;
  std::filesystem::path certificates;
  std::string name;
  std::optional<int> workers;
  bool confirm_origin = false;
};

void log_node(const std::string& line) {
  std::fputs(fmt::format("{:%F %T} {}\n", fmt::localtime(std::time(nullptr)), common::printable(line)).c_str(), stdout);
  std::fflush(stdout);
}

ExitStatus offer(const NodeOptions& options) {
  lab::Address address;
  try {
    address = lab::parse_address(options.listen);
  } catch (const std::invalid_argument& error) {
    throw language::InputError(std::string("--listen: ") + error.what());
  }
  const lab::Credentials credentials(options.certificates, lab::Credentials::Role::node);
  const auto file =
      options.rig.empty() ? std::nullopt : std::optional(language::rig_file(language::Node::scalar(options.rig)));
  NodeRig rig(file, NodeRig::Suites::sent, options.confirm_origin);
  auto info = rig.info();
  info.name = options.name.empty() ? credentials.node : options.name;
  if (!info.name.empty()) lab::check_node_name(info.name);
  // A rig keeps a core to itself, and reads only its own screens.
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  info.workers = options.workers.value_or(std::max(1, cores - (file ? 1 : 0)));
  info.reads_screens = !file;

  std::optional<lab::Outbox> outbox;
  std::once_flag opened;
  std::promise<uint16_t> port;
  const auto open_outbox = [&]() -> lab::Outbox& {
    std::call_once(opened, [&] {
      if (address.port == 0) address.port = port.get_future().get();
      outbox.emplace(outbox_file(info.name.empty() ? address.to_string() : info.name));
    });
    return *outbox;
  };
  catch_signals();
  const auto listening = [&](uint16_t bound) {
    port.set_value(bound);
    open_outbox();
    const auto offered = file ? fmt::format("the rig {}{}", *info.rig, info.simulated ? " (SIMULATED)" : "")
                              : fmt::format("{} workers", info.workers);
    log_node(fmt::format("{}offers {}, listening on {}", info.name.empty() ? "" : info.name + " ", offered,
                         address.to_string()));
  };
  const actors::NodeSetup node{info, open_outbox, [&](lab::Uplink& uplink) { return rig.serve(uplink); }, log_node};
  actors::offer_node(node, credentials, lab::Address(address), listening, interrupted);
  return ExitStatus::ok;
}

}  // namespace

Command node_command(CLI::App& program) {
  auto options = std::make_shared<NodeOptions>();
  auto* command = program.add_subcommand("node", "Offer a rig, or workers, to a lab");
  command->add_option("--rig", options->rig, "The rig file, or 'twin'; without one it offers only workers")
      ->type_name("FILE");
  command->add_option("--listen", options->listen, "Such as 0.0.0.0:7400")->type_name("HOST:PORT")->required();
  command->add_option("--certs", options->certificates, "Its keys, from 'orchestrator certs'")
      ->type_name("DIR")
      ->required();
  command->add_option("--name", options->name, "For reports; else the one in its keys, or its address")
      ->type_name("NAME");
  command->add_option("--workers", options->workers, "For other nodes' readings and simulations")
      ->type_name("N")
      ->check(CLI::Range(0, 256).description(""));
  command->add_flag("--confirm-origin", options->confirm_origin,
                    "The tool of a machine without homing stands at its origin");
  return {command, [options] { return offer(*options); }};
}

}  // namespace app
