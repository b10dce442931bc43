#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/motion.hpp"

namespace protocols {

struct GrblSetup {
  bool homing = true;
  common::Vec3 zero;  // In rig coordinates: machine zero if it homes, else where the tool stands when first connected.
};

/// The host's side of GRBL. It does no I/O: give it what happened, then take its bytes and events.
class GrblDriver {
 public:
  /// Identified, settings read and, if it homes, homed. Follows `connected`.
  struct Ready {
    common::Vec3 position;
    common::MachineLimits limits;
    std::string firmware;
  };
  /// The path from `run` has been travelled, as a status report confirms.
  struct Arrived {};
  /// `stop` has brought the machine to rest with its position known. The rest of the path is dropped.
  struct Stopped {
    common::Vec3 position;
  };
  /// Whatever was under way has failed and the position is unknown. Close the link and open it again.
  /// The cause never holds coordinates or G-code, which could spell a PIN.
  struct Fault {
    std::string cause;
    bool permanent = false;  // Connecting again cannot help.
  };
  using Event = std::variant<Ready, Arrived, Stopped, Fault>;

  explicit GrblDriver(GrblSetup setup);

  void connected(common::Seconds now);
  void disconnected(const std::string& cause);
  void received(std::string_view bytes, common::Seconds now);
  /// Call at `next_deadline`. Early calls do no harm.
  void tick(common::Seconds now);

  /// Streams a path that was checked by the caller and should take about `expected`. Only when ready and at rest.
  void run(const common::Path& path, common::Seconds expected, common::Seconds now);
  /// Ends a running path early. Answered by Stopped or Fault, never by Arrived.
  void stop(common::Seconds now);

  std::string take_output();
  std::vector<Event> take_events();
  common::Seconds next_deadline() const;
};

}  // namespace protocols
