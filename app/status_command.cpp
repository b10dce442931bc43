#include <fmt/core.h>

#include "actors/lab/lab.hpp"
#include "app/commands.hpp"
#include "app/lab_options.hpp"
#include "common/text.hpp"
#include "reports/json.hpp"

namespace app {
namespace {

struct StatusOptions {
  LabOptions lab;
  bool json = false;
};

std::string state_of(const actors::Sighting& node) {
  if (node.trouble) return node.trouble->kind == lab::Trouble::Kind::refused ? "refused" : "unreachable";
  if (node.info.holder.empty()) return "free";
  return node.info.finishing ? "finishing" : "held";
}

reports::Json json_of(const actors::Sighting& node) {
  const auto& info = node.info;
  reports::Json entry = {
      {"address", node.address}, {"name", info.name.empty() ? node.address : info.name}, {"state", state_of(node)}};
  if (node.trouble) {
    entry["cause"] = node.trouble->cause;
    return entry;
  }
  auto terminals = reports::Json::array();
  for (const auto& [name, model, software] : info.terminals)
    terminals.push_back({{"name", name}, {"model", model}, {"software", software}});
  entry.update({{"holder", info.holder},
                {"rig", info.rig.value_or("")},
                {"simulated", info.simulated},
                {"terminals", terminals},
                {"devices", info.devices},
                {"workers", info.workers}});
  return entry;
}

std::string text_of(const actors::Sighting& node) {
  const auto& info = node.info;
  auto text = fmt::format("{}: {}", info.name.empty() ? node.address : fmt::format("{} at {}", info.name, node.address),
                          state_of(node));
  if (node.trouble) return fmt::format("{}; {}\n", text, node.trouble->cause);
  if (!info.holder.empty()) text += fmt::format(" {} {}", info.finishing ? "for" : "by", info.holder);
  if (info.rig) text += fmt::format("\n  rig       {}{}", *info.rig, info.simulated ? " (SIMULATED)" : "");
  for (const auto& [name, model, software] : info.terminals)
    text += fmt::format("\n  terminal  {} ({})", name, common::trim(fmt::format("{} {}", model, software)));
  if (!info.devices.empty()) text += "\n  devices   " + common::join(info.devices);
  if (info.workers > 0)
    text += fmt::format("\n  workers   {}, for {}simulations", info.workers, info.reads_screens ? "screens and " : "");
  return text + "\n";
}

ExitStatus show_status(const StatusOptions& options) {
  const auto lab = options.lab.read();
  const auto nodes = actors::survey_nodes(lab.nodes, {lab.certificates, lab::Credentials::Role::coordinator});
  auto all = reports::Json::array();
  for (const auto& node : nodes) {
    all.push_back(json_of(node));
    if (!options.json) fmt::print("{}", common::printable(text_of(node)));
  }
  if (options.json) fmt::print("{}\n", reports::json_text({{"nodes", all}}));
  return std::ranges::any_of(nodes, [](auto& node) { return node.trouble.has_value(); }) ? ExitStatus::rig_error
                                                                                         : ExitStatus::ok;
}

}  // namespace

Command status_command(CLI::App& program) {
  auto options = std::make_shared<StatusOptions>();
  auto* command = program.add_subcommand("status", "List a lab's nodes, their terminals and who holds them");
  options->lab.add_to(*command);
  command->add_flag("--json", options->json, "As JSON");
  return {command, [options] { return show_status(*options); }};
}

}  // namespace app
