#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>

#include "dashboard/gate.hpp"
#include "dashboard/server.hpp"
#include "reports/json.hpp"

namespace dashboard {

using reports::Json;

struct Address {
  std::string host = "127.0.0.1";
  int port = 0;
  std::vector<std::string> other_names;
  std::string token = new_token();
};

/// What a site answers. Each function is called on the server's threads, and may throw a Refusal.
struct Routes {
  std::string page;  // The file under pages/ that `/` gives.
  /// By path. One that ends with a slash takes all below it, and is given the rest.
  std::map<std::string, std::function<Response(const std::string& rest)>> get;
  /// All that changes anything, by name: POST /api/NAME with a JSON object.
  std::map<std::string, std::function<void(const Json&)>> commands;
};

Response json_response(const Json& value);
/// With the type that its name says. Throws a Refusal.
Response file_response(const std::filesystem::path& file);

/// The pages and their routes behind a gate, served for as long as this object lives.
class Site {
 public:
  /// Throws language::InputError if it cannot listen.
  Site(const Address& address, Routes routes);

  /// With the token.
  std::string url() const;
  bool loopback_only() const { return server_->loopback_only(); }
  /// If a page is open, gives it a moment to fetch the last state.
  void linger() const;

 private:
  Response answer(const Request& request);
  Response get(const std::string& path) const;
  Response command(const std::string& path, const std::string& body) const;

  std::string host_;
  Gate gate_;
  Routes routes_;
  std::atomic<std::chrono::steady_clock::time_point> last_asked_{};
  std::optional<Server> server_;
};

}  // namespace dashboard
