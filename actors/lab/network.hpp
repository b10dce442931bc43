#pragma once

#include "actors/context.hpp"
#include "actors/lab/lab.hpp"
#include "lab/socket_reaper.hpp"
#include "messages/lab_interfaces.hpp"

namespace actors {

inline constexpr Seconds node_answer = 10;

/// Mutual TLS, and heartbeats that show a silent peer within 4 s.
///
/// No actor here is detached: CAF cannot shut down while a message in some closed connection still names one. Instead
/// there is a thread for each that may block, `workers` included.
struct NetworkConfig : caf::actor_system_config {
  explicit NetworkConfig(const lab::Credentials& credentials, int workers = 0);

  const lab::Credentials& credentials;
  mutable lab::SocketReaper reaper;
};

/// Connects, and compares versions. It blocks for seconds at worst.
Reached reach(caf::actor_system& system, const std::string& address);

NodeActor spawn_node(caf::actor_system& system, const NodeSetup& setup);
WorkerActor spawn_errand_worker(caf::actor_system& system);

/// A request from a thread that is no actor's.
template <class Answer, class Handle, class Message>
caf::expected<Answer> ask_and_wait(caf::actor_system& system, const Handle& whom, Seconds deadline, Message message) {
  const caf::scoped_actor self(system, true);
  caf::expected<Answer> result = caf::make_error(caf::sec::request_timeout);
  self->request(whom, timespan(deadline), std::move(message))
      .receive([&](Answer& answer) { result = std::move(answer); },
               [&](caf::error& error) { result = std::move(error); });
  return result;
}

}  // namespace actors
