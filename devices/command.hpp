#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "devices/expectations.hpp"
#include "devices/sdl/frames.hpp"
#include "devices/tos/config.hpp"
#include "language/action.hpp"

namespace control {
struct LoopRun;
}

// What a device can be told to do. docs/devices.md describes the steps behind these.
namespace devices {

/// What runs on the device's own actor, for an occurrence or after a delay.
struct Reactions {
  language::Variables variables;  // As they were at the step.
  std::vector<std::string> into;
  std::optional<Node> valid_if;
  const language::Steps* first_time = nullptr;
  const language::Steps* every_time = nullptr;
};

/// Waits until the device is connected. Pins belong to `suite`.
struct BeginCase {
  const void* suite = nullptr;
};
/// The case is about to do something to a terminal, so what the device has said until now is old.
struct NoteAction {};
/// Waits until every expectation is decided; with `settle`, then a little longer for a surplus.
struct Await {
  bool settle = false;
};
struct EndCase {};

struct Expect {
  Expectation expectation;
  bool waits = true;
};
struct Unpin {
  std::string name;
};
struct Raise {
  std::string event;
  Node params;
};
struct RunAfter {
  Seconds delay = 0;
  std::shared_ptr<Reactions> reactions;
};
struct Reopen {};

/// To a console, or as it is to Core's HMI port.
struct Send {
  std::string bytes;
  bool is_text = true;
};
struct SerialTest {
  std::shared_ptr<const tos::Config> config;
};

/// One run of a controller.
struct RunLoop {
  std::shared_ptr<const control::LoopRun> run;
};

struct AppService {
  std::string session;
  sdl::Service service = sdl::Service::rpc;
  bool start = true;
  int version = 5;
  Node params;
  bool refused = false;  // A NAK is what should come.
  Seconds timeout = 10;
};
struct AppRpc {
  std::string session;
  sdl::Rpc rpc;
  std::string into;
};
/// The session's id and the message id are filled in, and its version unless one is given.
struct AppFrame {
  std::string session;
  sdl::Frame frame;
};
struct AppStream {
  std::string session;
  std::string file;
  std::shared_ptr<const std::string> data;  // Null to stop.
  sdl::Service service = sdl::Service::video;
  double bytes_per_s = 30720;
};
struct HmiMessage {
  Node object;
  bool is_request = false;  // It gets the next id.
  std::string into;
};

/// Those from `Reopen` on are actions.
using Command = std::variant<BeginCase, NoteAction, Await, EndCase, Expect, Unpin, Raise, RunAfter, Reopen, Send,
                             SerialTest, RunLoop, AppService, AppRpc, AppFrame, AppStream, HmiMessage>;

/// The longest that a step may be told to wait.
inline constexpr Seconds longest_timeout = 24 * 3600;

/// A step's time of this name. Throws language::Mistake past the longest.
Seconds read_timeout(const language::DeviceStep& step, const char* name, Seconds otherwise);

/// Reads a step's arguments, and the files that they name. Throws language::Mistake.
Command make_command(const language::DeviceStep& step);

/// Whether the device hears it.
bool is_action(const Command& command);
/// Whether it may take time, which a reaction must not.
bool may_wait(const Command& command);

struct StepEstimate {
  Seconds typical = 0;
  Seconds longest = 0;
};

/// For `check`: throws language::Mistake for what is wrong in a step or in its reactions.
StepEstimate check_step(const language::DeviceStep& step, const language::Rig& rig);

/// The command for an action that a reaction has come to, or nothing for a note or a failure.
/// Throws language::Mistake if a reaction on `device` cannot do it.
std::optional<Command> reaction_command(const language::Action& action, const language::Step& step,
                                        const language::Device& device);

}  // namespace devices
