#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "devices/command.hpp"

namespace devices {

/// The device did not do what a step needs, or the step cannot be done in the state that the case has left.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The step needs something that went with an earlier connection, which is no fault of the device's.
struct StateLost : Refusal {
  using Refusal::Refusal;
};

/// What a dialect can do with the device that it speaks for.
class Conversation {
 public:
  virtual ~Conversation() = default;

  virtual void write(size_t port, const std::string& bytes) = 0;
  virtual void note_sent(Message message) = 0;
  /// For the recent traffic only: no expectation sees it.
  virtual void note_received(Message message) = 0;
  virtual void deliver(Message message) = 0;
  virtual bool awaits_prompt(const Line& unfinished) const = 0;
  /// Sets a variable for the steps that follow.
  virtual void capture(const std::string& name, Node value) = 0;
  virtual void measure(const std::string& name, double value) = 0;
  /// Adds a line to the log of the step under way.
  virtual void log(const std::string& line) = 0;
  /// Fails the step under way.
  virtual void refuse(const std::string& cause) = 0;
  /// Ends it with a rig error.
  virtual void spoil(const std::string& cause) = 0;
  virtual void keep_trace(std::vector<double> trace) = 0;
};

/// What one kind of device speaks. It has no clock, link or thread of its own.
class Dialect {
 public:
  virtual ~Dialect() = default;

  /// Bytes, or one message of a WebSocket. Throws Malformed.
  virtual void received(size_t port, std::string_view bytes, Seconds now) = 0;
  /// Begins an action. Throws Refusal.
  virtual void perform(const Command& command, Seconds now) = 0;
  /// Whether an action is still under way.
  virtual bool busy() const = 0;
  virtual void abandon_action() = 0;
  virtual void tick(Seconds now) = 0;
  virtual Seconds next_deadline() const = 0;
  virtual void disconnected() = 0;

  /// For a console: how much text it has printed, and the line that it has not ended.
  virtual uint64_t text_position() const { return 0; }
  virtual std::string unfinished_line() const { return ""; }
};

// One file each.
std::unique_ptr<Dialect> make_line_dialect(const language::Device& setup, Conversation& conversation);
std::unique_ptr<Dialect> make_sdl_dialect(const language::Device& setup, Conversation& conversation);

}  // namespace devices
