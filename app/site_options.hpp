#pragma once

#include "app/commands.hpp"

namespace dashboard {
class Site;
struct Routes;
}  // namespace dashboard

namespace app {

/// What the commands that serve pages have in common.
struct SiteOptions {
  std::string listen = "127.0.0.1:0";
  std::vector<std::string> allowed_hosts;
  double speed = 1;

  /// Each of them `needs` that option, if one is given.
  void add_to(CLI::App& command, CLI::Option* needs = nullptr);
  /// Serves the routes, and prints their address after `label`. Throws language::InputError.
  std::unique_ptr<dashboard::Site> open(const std::string& label, dashboard::Routes routes) const;
};

}  // namespace app
