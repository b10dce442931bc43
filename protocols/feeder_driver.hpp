#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/time.hpp"
#include "protocols/line_reader.hpp"

namespace protocols {

/// The host's side of the feeder board. It does no I/O: give it what happened, then take its bytes and events.
class FeederDriver {
 public:
  /// The board has said what it is. Follows `connected`.
  struct Ready {
    std::string firmware;
  };
  /// The command given under this ticket has been carried out.
  struct Done {
    int ticket = 0;
  };
  /// Every open command has failed. Close the link and open it again.
  struct Fault {
    std::string cause;
    bool permanent = false;  // Connecting again cannot help.
  };
  using Event = std::variant<Ready, Done, Fault>;

  void connected(common::Seconds now);
  /// Always answered by a Fault.
  void disconnected(const std::string& cause);
  void received(std::string_view bytes, common::Seconds now);
  /// Call at `next_deadline`. Early calls do no harm.
  void tick(common::Seconds now);

  /// Only when ready, with at most one open command for each servo and each power channel. Both count from 1.
  void sweep(int ticket, int servo, int angle_degrees, common::Seconds now);
  void switch_power(int ticket, int channel, bool on, common::Seconds now);

  std::string take_output();
  std::vector<Event> take_events();
  common::Seconds next_deadline() const;

 private:
  enum class Phase { offline, identifying, ready };

  struct OpenCommand {
    int ticket = 0;
    std::string line;  // The board echoes it after `ok`.
    common::Seconds deadline = 0;
  };

  void identify(std::string_view line, common::Seconds now);
  void on_answer(std::string_view line);
  void probe(common::Seconds now);
  void command(int ticket, const std::string& line, common::Seconds now);
  void fail(const std::string& cause, bool permanent = false);

  Phase phase_ = Phase::offline;
  LineReader reader_;
  int probes_ = 0;
  common::Seconds next_probe_ = common::never;
  std::vector<OpenCommand> open_;  // Oldest first.
  std::string output_;
  std::vector<Event> events_;
};

}  // namespace protocols
