#pragma once

#include "lab/roster.hpp"
#include "messages/interfaces.hpp"

// The actors that make a lab of many computers. lab/protocol.hpp has the values that cross the network.
namespace lab {

template <class Value>
concept Travels = std::same_as<Value, NodeInfo> || std::same_as<Value, Collect> || std::same_as<Value, Handover> ||
    std::same_as<Value, Lease> || std::same_as<Value, News> || std::same_as<Value, Instructions> ||
    std::same_as<Value, FileQuery> || std::same_as<Value, FileAnswer> || std::same_as<Value, Errand> ||
    std::same_as<Value, ErrandResult>;

/// To CAF each is one string, in the form in which a node also keeps results on disk.
template <class Inspector, Travels Value>
typename Inspector::result_type inspect(Inspector& inspector, Value& value) {
  std::string bytes;
  if constexpr (Inspector::reads_state) {
    bytes = encode(value);
    return inspector(bytes);
  } else {
    if (auto error = inspector(bytes)) return error;
    try {
      value = decode<Value>(bytes);
      return caf::none;
    } catch (const std::exception&) {
      return caf::sec::malformed_basp_message;
    }
  }
}

}  // namespace lab

namespace messages {

/// A node's lease has ended, and its rig is parked.
struct Served {
  lab::Farewell farewell;
};
struct Reached;

using WorkerActor = caf::typed_actor<caf::replies_to<lab::Errand>::with<lab::ErrandResult>>;

using NodeActor = WorkerActor::extend<
    // Each side's version. This exchange must never change, so that any two releases can have it.
    caf::replies_to<std::string>::with<std::string>, caf::replies_to<caf::get_atom>::with<lab::NodeInfo>,
    // A lease is answered with the node as it was: granted if it had no holder. It ends with its sender.
    caf::replies_to<lab::Collect>::with<lab::Handover>, caf::replies_to<lab::Lease>::with<lab::NodeInfo>,
    caf::reacts_to<lab::Instructions>,
    // From its own computer. Interrupt shuts it down.
    caf::reacts_to<Served>, caf::reacts_to<Interrupt>, caf::reacts_to<Tick>>;

/// It passes errands on to nodes with credit, so that nodes need not reach each other.
using CoordinatorActor =
    WorkerActor::extend<caf::reacts_to<lab::News>, caf::replies_to<lab::FileQuery>::with<lab::FileAnswer>,
                        caf::reacts_to<Reached>, caf::reacts_to<Tick>>;

/// How a call to a node went.
struct Reached {
  std::string address;
  NodeActor node;
  lab::NodeInfo info;
  std::optional<lab::Trouble> trouble;
};

}  // namespace messages

// clang-format off
CAF_BEGIN_TYPE_ID_BLOCK(lab_wire, caf::id_block::orchestrator::end)
  CAF_ADD_TYPE_ID(lab_wire, (lab::Collect))
  CAF_ADD_TYPE_ID(lab_wire, (lab::Errand))
  CAF_ADD_TYPE_ID(lab_wire, (lab::ErrandResult))
  CAF_ADD_TYPE_ID(lab_wire, (lab::FileAnswer))
  CAF_ADD_TYPE_ID(lab_wire, (lab::FileQuery))
  CAF_ADD_TYPE_ID(lab_wire, (lab::Handover))
  CAF_ADD_TYPE_ID(lab_wire, (lab::Instructions))
  CAF_ADD_TYPE_ID(lab_wire, (lab::Lease))
  CAF_ADD_TYPE_ID(lab_wire, (lab::News))
  CAF_ADD_TYPE_ID(lab_wire, (lab::NodeInfo))
CAF_END_TYPE_ID_BLOCK(lab_wire)

CAF_BEGIN_TYPE_ID_BLOCK(lab_local, caf::id_block::lab_wire::end)
  CAF_ADD_TYPE_ID(lab_local, (messages::Reached))
  CAF_ADD_TYPE_ID(lab_local, (messages::Served))
CAF_END_TYPE_ID_BLOCK(lab_local)

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(messages::Reached)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(messages::Served)
// clang-format on
