#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/time.hpp"
#include "devices/websocket.hpp"
#include "language/device.hpp"

namespace devices {

/// What the owner of a device's links must do.
struct LinkOrder {
  enum class Kind { open, write, close };  // All links open and close together.

  Kind kind = Kind::write;
  size_t port = 0;
  std::string bytes;
};

/// A device's links as one connection, with WebSocket framing where the rig file asks for it.
class Ports {
 public:
  explicit Ports(const language::Device& setup) : setup_(setup) {}

  void open(common::Seconds now);
  /// Opens again at that time.
  void close_until(common::Seconds time);
  void opened(size_t port);
  /// The bytes, or the WebSocket messages that they complete. Throws Malformed.
  std::vector<std::string> read(size_t port, std::string_view bytes);
  void write(size_t port, const std::string& bytes);
  /// Asks for a sign of life, where that does not disturb the device.
  void probe();

  bool closed() const { return ports_.empty(); }
  bool up() const;
  bool hung_up() const;
  /// When to open again, or to give up on an opening.
  common::Seconds next_deadline() const { return up() ? common::never : deadline_; }
  std::vector<LinkOrder> take_orders() { return std::exchange(orders_, {}); }

 private:
  struct Port {
    bool opened = false;
    std::optional<WebSocket> socket;
  };

  void queue(size_t port, const std::string& bytes);

  const language::Device& setup_;
  std::vector<Port> ports_;
  std::vector<LinkOrder> orders_;
  common::Seconds deadline_ = common::never;
};

/// What protocols::make_link takes for an address: a WebSocket's is its TCP port.
std::string stream_address(const std::string& address);

}  // namespace devices
