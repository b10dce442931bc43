#include "actors/lab/network.hpp"

#include <fmt/core.h>

#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/openssl/manager.hpp>
#include <caf/openssl/middleman_actor.hpp>
#include <future>

#include "lab/probe.hpp"

namespace actors {
namespace {

using Kind = lab::Trouble::Kind;

// With a middleman of its own, since one connects to a single peer at a time.
caf::expected<NodeActor> shake_hands(caf::actor_system& system, const std::string& host, uint16_t port) {
  const auto broker = system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"));
  const auto middleman = caf::openssl::make_middleman_actor(system, broker);
  const caf::scoped_actor self(system, true);
  caf::expected<NodeActor> result = caf::make_error(caf::sec::no_actor_published_at_port);
  self->request(middleman, timespan(node_answer), caf::connect_atom_v, host, port)
      .receive(
          [&](const caf::node_id& /*id*/, const caf::strong_actor_ptr& node,
              const std::set<std::string>& /*interface*/) {
            if (node) result = caf::actor_cast<NodeActor>(node);
          },
          [&](caf::error& error) { result = std::move(error); });
  self->send_exit(middleman, caf::exit_reason::kill);
  return result;
}

lab::Trouble trouble_of(const caf::error& error) {
  if (error == caf::sec::incompatible_application_ids || error == caf::sec::no_actor_published_at_port)
    return {Kind::refused, "it is not an orchestrator node"};
  return {Kind::unreachable, "it does not answer"};
}

}  // namespace

NetworkConfig::NetworkConfig(const lab::Credentials& credentials, int workers) : credentials(credentials) {
  add_message_types<caf::id_block::lab_wire>();
  load<caf::io::middleman>();
  load<caf::openssl::manager>();
  openssl_cafile = credentials.authority;
  openssl_certificate = credentials.certificate;
  openssl_key = credentials.key;
  set("scheduler.policy", caf::atom("sharing"));
  set("scheduler.max-threads", 4 + workers);
  set("middleman.attach-utility-actors", true);
  set("middleman.app-identifiers", std::vector<std::string>{"orchestrator"});
  set("middleman.workers", 0);
  set("middleman.heartbeat-interval", caf::timespan(std::chrono::seconds(1)));
  set("middleman.connection-timeout", caf::timespan(std::chrono::seconds(3)));
}

Reached reach(caf::actor_system& system, const std::string& address) {
  constexpr int handshakes = 3;
  const auto fail = [&](lab::Trouble trouble) { return Reached{.address = address, .trouble = std::move(trouble)}; };
  const auto where = lab::parse_address(address);
  const auto& network = static_cast<const NetworkConfig&>(system.config());
  const auto probed = lab::probe(where, network.credentials);
  if (const auto* trouble = std::get_if<lab::Trouble>(&probed)) return fail(*trouble);
  const auto& host = std::get<std::string>(probed);
  network.reaper.watch_peer({host, where.port});
  // CAF drops any handshake that is under way at a heartbeat. The next then has a whole interval.
  auto node = shake_hands(system, host, where.port);
  for (int tried = 1; !node && tried < handshakes; ++tried) node = shake_hands(system, host, where.port);
  if (!node) return fail(trouble_of(node.error()));
  const auto version = ask_and_wait<std::string>(system, *node, node_answer, lab::version());
  if (version && *version != lab::version()) {
    return fail({Kind::refused, fmt::format("it runs version {}, and this is {}; install the same on both", *version,
                                            lab::version())});
  }
  auto info = version ? ask_and_wait<lab::NodeInfo>(system, *node, node_answer, caf::get_atom_v) : version.error();
  return info ? Reached{address, *node, std::move(*info)} : fail(trouble_of(info.error()));
}

std::vector<Sighting> survey_nodes(const std::vector<std::string>& addresses, const lab::Credentials& credentials) {
  NetworkConfig config(credentials);
  caf::actor_system system(config);
  std::vector<std::future<Reached>> calls;
  calls.reserve(addresses.size());
  for (const auto& address : addresses)
    calls.push_back(std::async(std::launch::async, reach, std::ref(system), address));
  std::vector<Sighting> sightings;
  for (auto& call : calls) {
    auto reached = call.get();
    sightings.push_back({reached.address, std::move(reached.info), reached.trouble});
  }
  return sightings;
}

}  // namespace actors
