#pragma once

#include "lab/address.hpp"
#include "lab/certificates.hpp"
#include "lab/coordinator.hpp"
#include "lab/suite_files.hpp"
#include "lab/uplink.hpp"

// What a computer can do in a lab. Each runs an actor system on CAF's mutual TLS until it returns.
namespace actors {

struct NodeSetup {
  lab::NodeInfo info;
  /// Opens the outbox, once the port is known.
  std::function<lab::Outbox&()> outbox;
  /// Runs one lease to its end, on a thread of its own.
  std::function<lab::Farewell(lab::Uplink&)> serve;
  std::function<void(const std::string&)> log = [](const std::string& /*line*/) {};
};

/// Offers a node until `interrupted`. `listening` is told the port.
void offer_node(const NodeSetup& node, const lab::Credentials& credentials, const lab::Address& address,
                const std::function<void(uint16_t)>& listening, const std::function<bool()>& interrupted);

struct CoordinatorSetup {
  lab::Coordinator& coordinator;
  lab::SuiteFiles& files;
  NodeSetup local_node;
  /// Asked again and again, so that nodes can be added.
  std::function<std::vector<std::string>()> addresses;
  std::function<bool()> interrupted;
  std::function<bool()> paused;
};

/// Leads a run to its end. Throws what the coordinator does.
void lead_run(const CoordinatorSetup& setup, const lab::Credentials& credentials);

struct Sighting {
  std::string address;
  lab::NodeInfo info;
  std::optional<lab::Trouble> trouble;
};

std::vector<Sighting> survey_nodes(const std::vector<std::string>& addresses, const lab::Credentials& credentials);

}  // namespace actors
