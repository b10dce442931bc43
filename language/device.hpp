#pragma once

#include <string>
#include <vector>

#include "common/time.hpp"
#include "language/yaml_document.hpp"

namespace language {

/// A board or service under test, on one link or more. docs/devices.md describes each setting.
struct Device {
  enum class Kind { lines, sdl };
  struct Port {
    std::string address;  // Empty on the embedded twin.
    int baud = 115200;
  };

  Location where;
  std::string name;
  Kind kind = Kind::lines;
  std::vector<Port> ports;  // For SDL Core, the apps' and then the HMI's.
  bool dtr = true;
  std::string line_end = "\n";
  common::Seconds pace = 0;  // Between the bytes of a `send`.
  common::Seconds settle = 0.1;
  common::Seconds connect_timeout = 10;

  bool is_websocket(size_t port) const {
    return kind == Kind::sdl ? port == 1 : ports[port].address.starts_with("ws://");
  }
};

/// Reads a rig's `devices`, and collects mistakes. A served twin's may lack addresses, and cannot be used then.
std::vector<Device> read_devices(const Node& devices, bool on_twin, bool simulated, Diagnostics& diagnostics);

}  // namespace language
