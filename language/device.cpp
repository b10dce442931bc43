#include "language/device.hpp"

#include <fmt/core.h>

#include <map>

#include "common/regex.hpp"
#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t most_devices = 256;

template <class Choice>
Choice device_choice(const Node& node, const std::map<std::string, Choice>& choices) {
  if (const auto found = choices.find(as_text(node)); found != choices.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(choices.size());
  for (const auto& choice : choices) known.push_back(choice.first);
  throw Mistake(node.where, fmt::format("'{}' is not known here", node.text), common::suggest(node.text, known));
}

std::string device_address(const Node& node, const std::string& key) {
  static const std::string place = R"((?:[\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5})";
  static const common::Regex tcp(R"(\Atcp://)" + place + R"(\z)");
  static const common::Regex websocket(R"(\Aws://)" + place + R"((?:/[!-~]*)?\z)");
  auto address = as_text(node);
  const bool is_path = address.find("://") == std::string::npos;
  if ((key != "hmi" && tcp.search(address)) || (key != "app" && websocket.search(address))) return address;
  if (key == "port" && is_path) return node.where.resolve(address);
  throw Mistake(node.where, fmt::format("'{}' is not an address for '{}'", address, key),
                key == "port" ? "write a serial port's path, tcp://HOST:PORT or ws://HOST:PORT/PATH"
                              : "write tcp://HOST:PORT for 'app', and ws://HOST:PORT for 'hmi'");
}

Device read_device(const Node::Entry& entry, bool on_twin, bool simulated, Diagnostics& diagnostics) {
  using Names = std::vector<std::string>;
  Device device{.where = entry.where, .name = entry.key};
  if (const auto* kind = entry.value.find("kind")) {
    device.kind = device_choice<Device::Kind>(*kind, {{"lines", Device::Kind::lines}, {"sdl", Device::Kind::sdl}});
  }
  const bool sdl = device.kind == Device::Kind::sdl;
  const auto ports = sdl ? Names{"app", "hmi"} : Names{"port"};
  auto keys = sdl ? Names{} : Names{"baud", "dtr", "line_end", "pace"};
  keys.insert(keys.end(), {"kind", "settle", "connect_timeout"});
  keys.insert(keys.end(), ports.begin(), ports.end());
  const Fields fields(entry.value, sdl ? "an SDL Core" : "a device", keys, diagnostics);
  for (const auto& key : ports) {
    auto& port = device.ports.emplace_back();
    const auto read = [&](const Node& node) { port.address = device_address(node, key); };
    simulated ? fields.optional(key, read) : fields.required(key, read);
    if (!on_twin || fields.find(key) == nullptr) continue;
    diagnostics.add(fields.find(key)->where, fmt::format("this rig has both a 'twin' and a '{}'", key),
                    "remove the 'twin' line to use hardware");
  }
  fields.optional("baud", [&](const Node& node) { device.ports[0].baud = as_integer(node, 50, 12'000'000); });
  fields.optional("dtr", device.dtr, as_flag);
  fields.optional("line_end", [&](const Node& node) {
    device.line_end = device_choice<std::string>(node, {{"lf", "\n"}, {"cr", "\r"}, {"crlf", "\r\n"}, {"none", ""}});
  });
  fields.optional("pace", device.pace, as_duration);
  fields.optional("settle", device.settle, as_duration);
  fields.optional("connect_timeout", device.connect_timeout, as_duration);
  return device;
}

}  // namespace

std::vector<Device> read_devices(const Node& devices, bool on_twin, bool simulated, Diagnostics& diagnostics) {
  if (as_entries(devices).size() > most_devices) {
    throw Mistake(devices.where, fmt::format("more than {} devices", most_devices));
  }
  std::vector<Device> all;
  std::map<std::string, std::string> serial_ports;
  for (const auto& entry : devices.entries) {
    diagnostics.attempt([&] {
      const auto& address = all.emplace_back(read_device(entry, on_twin, simulated, diagnostics)).ports[0].address;
      if (address.empty() || address.find("://") != std::string::npos) return;
      if (const auto [other, is_new] = serial_ports.emplace(address, entry.key); !is_new) {
        throw Mistake(entry.where, fmt::format("'{}' has the same port as '{}'", entry.key, other->second));
      }
    });
  }
  return all;
}

}  // namespace language
