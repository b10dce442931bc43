#include "app/site_options.hpp"

#include <fmt/core.h>

#include "common/regex.hpp"
#include "dashboard/rig_clock.hpp"
#include "dashboard/site.hpp"

namespace app {
namespace {

dashboard::Address listening_address(const std::string& text) {
  constexpr int highest_port = 65535;
  const auto match = common::Regex(R"(\A(?|\[(.+)\]:|([^:]+):|:?())([0-9]{1,5})\z)").search(text);
  if (!match || std::stoi(match->groups[2]) > highest_port)
    throw language::InputError("--listen takes HOST:PORT, such as 127.0.0.1:8470, or only a port");
  dashboard::Address address{.port = std::stoi(match->groups[2])};
  if (!match->groups[1].empty()) address.host = match->groups[1];
  return address;
}

}  // namespace

void SiteOptions::add_to(CLI::App& command, CLI::Option* needs) {
  const std::array options = {
      command.add_option("--listen", listen, "Where the page is served; port 0 is any free one")
          ->type_name("HOST:PORT")
          ->capture_default_str(),
      command.add_option("--allow-host", allowed_hosts, "A name by which browsers reach this computer")
          ->type_name("NAME")
          ->allow_extra_args(false),
      command.add_option("--speed", speed, "How many times as fast as real time the embedded twin runs")
          ->type_name("N")
          ->capture_default_str()
          ->check(CLI::Range(dashboard::RigClock::slowest, dashboard::RigClock::fastest).description(""))};
  for (auto* option : options) {
    if (needs != nullptr) option->needs(needs);
  }
}

std::unique_ptr<dashboard::Site> SiteOptions::open(const std::string& label, dashboard::Routes routes) const {
  if (std::isnan(speed)) throw language::InputError("--speed takes a number");
  auto address = listening_address(listen);
  address.other_names = allowed_hosts;
  // Not an option, since every user of the computer can read a command line.
  if (const char* token = std::getenv("ORCHESTRATOR_TOKEN")) address.token = token;
  if (!common::Regex(R"(\A[A-Za-z0-9_-]{16,200}\z)").search(address.token))
    throw language::InputError("ORCHESTRATOR_TOKEN must be 16 to 200 letters, digits, '-' and '_'");
  auto site = std::make_unique<dashboard::Site>(address, std::move(routes));
  if (!site->loopback_only()) {
    fmt::print(stderr,
               "orchestrator: other computers can reach this page, and its traffic is not encrypted; whoever sees the "
               "token can move the gantry\n");
  }
  fmt::print("{}: {}\n", label, site->url());
  std::fflush(stdout);
  return site;
}

}  // namespace app
