#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>
#include <string>

/// A file descriptor that closes itself.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() { close(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }

  void close() {
    if (number_ >= 0) ::close(number_);
    number_ = -1;
  }

  bool readable(int patience_ms = 20'000) const {
    pollfd watch{number_, POLLIN, 0};
    return poll(&watch, 1, patience_ms) == 1;
  }

  /// Fewer bytes if the other end closes.
  std::string read(size_t size) const {
    std::string bytes(size, '\0');
    size_t filled = 0;
    while (filled < size && readable()) {
      const ssize_t count = ::read(number_, bytes.data() + filled, size - filled);
      if (count <= 0) break;
      filled += count;
    }
    return bytes.substr(0, filled);
  }

  bool write(const std::string& bytes) const { return ::write(number_, bytes.data(), bytes.size()) > 0; }

 private:
  int number_;
};

/// A free port on 127.0.0.1, which refuses connections until `listen`.
class LoopbackPort {
 public:
  LoopbackPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_.number(), generic, size) != 0 || getsockname(socket_.number(), generic, &size) != 0) {
      throw std::runtime_error("no loopback port");
    }
    host_and_port_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  }

  const std::string& host_and_port() const { return host_and_port_; }
  void listen() { ::listen(socket_.number(), 8); }

  /// Holds -1 if nobody came.
  Descriptor accept(int patience_ms = 20'000) {
    return Descriptor(socket_.readable(patience_ms) ? ::accept(socket_.number(), nullptr, nullptr) : -1);
  }

 private:
  Descriptor socket_;
  std::string host_and_port_;
};
