#pragma once

#include <mutex>
#include <set>
#include <thread>

#include "lab/address.hpp"

namespace lab {

/// Shuts down this process's connections to and from nodes once nothing has come for 5 s; heartbeats come each second.
/// CAF 0.17 keeps one that still has bytes to send: it spins on an unfinished handshake, and never exits.
class SocketReaper {
 public:
  SocketReaper();

  /// `peer.host` is a number.
  void watch_peer(const Address& peer);
  void watch_listener(uint16_t port);

 private:
  bool is_stale(int socket);

  std::mutex mutex_;
  std::set<std::string> peers_;
  uint16_t listener_ = 0;
  std::jthread thread_;
};

}  // namespace lab
