#pragma once

#include <map>

#include "tests/end_to_end/lab.hpp"

struct Reply {
  int status = 0;
  std::string head;
  std::string body;
};

using Headers = std::map<std::string, std::string>;

/// Sends these bytes to a port on 127.0.0.1, and reads one answer.
Reply send_bytes(int port, const std::string& bytes);
Reply ask(int port, const std::string& method, const std::string& target, Headers headers = {},
          const std::string& body = "");

/// The program while it serves a page on a free loopback port.
class Served {
 public:
  Served(const Lab& lab, std::vector<std::string> arguments, const std::vector<std::string>& environment = {});

  Reply get(const std::string& path) const;
  Reply post(const std::string& command, const nlohmann::json& values = nlohmann::json::object()) const;
  /// Fails the test unless the command is taken.
  void order(const std::string& command, const nlohmann::json& values = nlohmann::json::object()) const;
  nlohmann::json state() const { return nlohmann::json::parse(get("/api/state").body); }
  /// The first state that is as wanted. Fails the test if none comes.
  nlohmann::json await(const std::function<bool(const nlohmann::json&)>& wanted) const;
  nlohmann::json await_state(const std::string& name) const;
  /// Until a recorder has done all that it was asked, and offers a line that begins so. Fails the test on a problem.
  nlohmann::json await_line(const std::string& text = "") const;

  support::Program program;
  std::string url;
  int port = 0;
  std::string token;
};
