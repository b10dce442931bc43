#pragma once

#include <vector>

#include "dashboard/http.hpp"

namespace dashboard {

/// Decides who may ask. The pages can move a machine, and any other page in the same browser can reach loopback.
class Gate {
 public:
  /// `hosts` are names that this computer is known by, beside `localhost` and its addresses.
  Gate(std::string token, std::vector<std::string> hosts) : token_(std::move(token)), hosts_(std::move(hosts)) {}

  /// The decoded path that is asked for, without the token. Throws a Refusal.
  std::string admit(const Request& request) const;

  const std::string& token() const { return token_; }
  /// Paths below this carry the token, and so do their relative links. A cookie would also go to every other port.
  std::string base() const { return "/t/" + token_ + "/"; }

 private:
  void check_host_and_origin(const Request& request) const;
  bool is_token(std::string_view given) const;

  std::string token_;
  std::vector<std::string> hosts_;
};

/// 128 random bits.
std::string new_token();

}  // namespace dashboard
