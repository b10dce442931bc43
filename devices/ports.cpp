#include "devices/ports.hpp"

#include <algorithm>

namespace devices {
namespace {

constexpr std::string_view websocket_scheme = "ws://";
constexpr common::Seconds longest_opening = 8;  // Longer than a link takes to report that it cannot connect.

// The embedded twin's devices have no address.
std::pair<std::string, std::string> host_and_path(const std::string& address) {
  if (!address.starts_with(websocket_scheme)) return {"twin", "/"};
  const auto slash = address.find('/', websocket_scheme.size());
  return {address.substr(0, slash).substr(websocket_scheme.size()),
          slash == std::string::npos ? "/" : address.substr(slash)};
}

}  // namespace

std::string stream_address(const std::string& address) {
  return address.starts_with(websocket_scheme) ? "tcp://" + host_and_path(address).first : address;
}

void Ports::open(common::Seconds now) {
  ports_.assign(setup_.ports.size(), {});
  orders_.push_back({LinkOrder::Kind::open});
  deadline_ = now + longest_opening;
}

void Ports::close_until(common::Seconds time) {
  ports_.clear();
  orders_.push_back({LinkOrder::Kind::close});
  deadline_ = time;
}

void Ports::opened(size_t port) {
  ports_.at(port).opened = true;
  if (!setup_.is_websocket(port)) return;
  const auto [host, path] = host_and_path(setup_.ports[port].address);
  queue(port, ports_[port].socket.emplace(WebSocket::client(host, path)).take_output());
}

std::vector<std::string> Ports::read(size_t port, std::string_view bytes) {
  auto& socket = ports_.at(port).socket;
  if (!socket) return {std::string(bytes)};
  auto messages = socket->read(bytes);
  queue(port, socket->take_output());
  return messages;
}

void Ports::write(size_t port, const std::string& bytes) {
  if (port >= ports_.size()) return;
  auto& socket = ports_[port].socket;
  if (socket) socket->send(bytes);
  queue(port, socket ? socket->take_output() : bytes);
}

void Ports::probe() {
  for (size_t port = 0; port < ports_.size() && up(); ++port) {
    auto& socket = ports_[port].socket;
    if (!socket) continue;
    socket->ping();
    queue(port, socket->take_output());
  }
}

void Ports::queue(size_t port, const std::string& bytes) {
  if (!bytes.empty()) orders_.push_back({LinkOrder::Kind::write, port, bytes});
}

bool Ports::up() const {
  const auto ready = [](const Port& port) { return port.opened && (!port.socket || port.socket->is_open()); };
  return !closed() && std::all_of(ports_.begin(), ports_.end(), ready);
}

bool Ports::hung_up() const {
  return std::any_of(ports_.begin(), ports_.end(),
                     [](auto& port) { return port.socket && port.socket->closed_by_peer(); });
}

}  // namespace devices
