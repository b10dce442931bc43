#include "commissioning/served_rig.hpp"

#include <fmt/core.h>

#include "commissioning/yaml_writer.hpp"
#include "language/yaml_reader.hpp"

namespace commissioning {

std::string served_rig_text(const language::Rig& rig, const ServedTwin& served) {
  language::Diagnostics diagnostics;
  auto root = language::load_yaml(rig.where.file->path, diagnostics);
  const auto connect_camera = [&](Node& owner, const std::string& source) {
    auto& camera = entry_of(owner, "camera");
    entry_of(camera, "source") = Node::scalar(source);
    entry_of(camera, "lag") = Node::scalar(fmt::format("{:.0f}ms", served.camera_lag * 1000));
  };
  std::erase_if(root.entries, [](const Node::Entry& entry) { return entry.key == "twin"; });
  entry_of(root, "name") =
      Node::scalar(fmt::format("{} (twin served in {})", rig.name, served.gantry.parent_path().string()));
  entry_of(root, "simulated") = Node::scalar("true");
  for (const auto& device : rig.devices) {
    for (const auto& [key, address] : served.devices.at(device.name)) {
      entry_of(entry_of(entry_of(root, "devices"), device.name), key) = Node::scalar(address);
    }
  }
  if (rig.has_gantry) entry_of(entry_of(root, "gantry"), "port") = Node::scalar(served.gantry);
  entry_of(entry_of(root, "feeders"), "port") = Node::scalar(served.feeders);
  connect_camera(root, served.carriage_camera);
  for (const auto& terminal : rig.terminals) {
    auto& node = entry_of(entry_of(root, "terminals"), terminal.name);
    auto& model = entry_of(node, "model");
    model = Node::scalar(std::filesystem::canonical(language::as_path(model)));
    if (terminal.camera) connect_camera(node, served.fixed_cameras.at(terminal.name));
  }
  return to_yaml(root, "Written by 'orchestrator twin'. It works while that is serving.");
}

}  // namespace commissioning
