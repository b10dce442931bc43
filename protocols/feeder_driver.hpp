#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/time.hpp"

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
};

}  // namespace protocols
