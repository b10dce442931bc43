#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

namespace dashboard {

/// As it arrived. Nothing in it is trusted.
struct Request {
  std::string method;
  std::string target;
  std::string host;
  std::optional<std::string> origin;
  std::string authorization;
  std::string body;
  std::string local_address;  // The address of this computer that it came to.
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

/// Ends a request with this status, and a text for the user.
struct Refusal : std::runtime_error {
  Refusal(int status, const std::string& cause) : std::runtime_error(cause), status(status) {}

  int status;
};

namespace http_status {
inline constexpr int bad_request = 400;
inline constexpr int unauthorized = 401;
inline constexpr int forbidden = 403;
inline constexpr int not_found = 404;
inline constexpr int wrong_method = 405;
inline constexpr int conflict = 409;
inline constexpr int server_error = 500;
}  // namespace http_status

}  // namespace dashboard
