#include <fmt/core.h>

#include "app/commands.hpp"
#include "lab/certificates.hpp"

namespace app {
namespace {

struct CertsOptions {
  std::filesystem::path folder;
  std::vector<std::string> nodes;
};

ExitStatus make_keys(const CertsOptions& options) {
  for (const auto& node : options.nodes) lab::check_node_name(node);
  if (options.nodes.empty() || !lab::has_authority(options.folder)) {
    lab::make_lab_keys(options.folder);
    fmt::print("Made a lab's keys in {}. Whoever can read them can move its machines.\n", options.folder.string());
  }
  for (const auto& node : options.nodes) {
    fmt::print("Made {}: copy that folder to the node, and give it to 'orchestrator node --certs'.\n",
               lab::issue_node_keys(options.folder, node).string());
  }
  return ExitStatus::ok;
}

}  // namespace

Command certs_command(CLI::App& program) {
  auto options = std::make_shared<CertsOptions>();
  auto* command = program.add_subcommand("certs", "Make a lab's keys, and its nodes'");
  command->add_option("folder", options->folder, "Where they go")->type_name("DIR")->required();
  command->add_option("--node", options->nodes, "Issue keys with which this node can offer a rig, and do no more")
      ->type_name("NAME")
      ->allow_extra_args(false);
  return {command, [options] { return make_keys(*options); }};
}

}  // namespace app
