#pragma once

#include <memory>

#include "dashboard/http.hpp"

namespace dashboard {

/// HTTP on threads of its own, with bounds on connections, sizes and waiting.
class Server {
 public:
  /// Called on several threads at once. Must not throw.
  using Handler = std::function<Response(const Request&)>;

  /// Port 0 takes any free one. Throws std::runtime_error if it cannot listen.
  Server(const std::string& host, int port, Handler handler);
  ~Server();

  int port() const;
  bool loopback_only() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace dashboard
