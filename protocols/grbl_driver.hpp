#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/motion.hpp"
#include "protocols/grbl_replies.hpp"
#include "protocols/grbl_stream.hpp"
#include "protocols/line_reader.hpp"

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
  /// Write the output first: it halts the moves that are still queued.
  /// The cause never holds coordinates or G-code, which could spell a PIN.
  struct Fault {
    std::string cause;
    bool permanent = false;  // Connecting again cannot help.
  };
  using Event = std::variant<Ready, Arrived, Stopped, Fault>;

  explicit GrblDriver(GrblSetup setup);

  void connected(common::Seconds now);
  /// Always answered by a Fault.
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
  /// As read on this connection. Only when ready.
  const GrblSettings& settings() const { return connection_.settings; }

 private:
  /// Connecting passes through these in order as far as `idle`. A clean stop re-enters at `halting`.
  enum class Phase {
    offline,
    listening,  // For the banner of a board that restarts when its port is opened. It skips the next two.
    halting,    // Feed hold sent; waiting for the machine to come to rest.
    resetting,  // Soft reset sent, which empties the queue; waiting for the banner.
    settling,   // Waiting for the messages that follow a banner to end.
    reading_settings,
    homing,
    checking_lock,  // Only without homing.
    setting_modes,
    locating,
    enabling_position,  // Only if status reports hold no position; then back to `settling`.
    idle,
    running,
  };

  /// Everything that a new connection starts afresh.
  struct Connection {
    Phase phase = Phase::offline;
    bool established = false;  // Ready has been reported.
    common::Seconds deadline = common::never;
    common::Seconds give_up_at = common::never;  // Bounds the phases that a chatty device could prolong.
    LineReader reader;
    GrblStream stream;
    GrblSettings settings;
    std::string firmware = "Grbl (no banner)";
    std::optional<common::Vec3> work_offset;
    bool enabled_position = false;

    std::optional<GrblStatus> last_status;
    int unanswered_polls = 0;
    int polls_without_progress = 0;
    std::optional<common::Vec3> halted_at;
    common::Seconds longest_dwell = 0;
  };

  static constexpr char poll_byte = '?';
  static constexpr char hold_byte = '!';
  static constexpr char reset_byte = '\x18';

  // In grbl_driver.cpp: taking lines apart, and running paths.
  void on_line(std::string_view line);
  void on_reply(GrblLine kind, std::string_view line);
  void on_status(const GrblStatus& status);
  void watch_path(const GrblStatus& status);
  void on_path_overdue();
  void enter(Phase phase, common::Seconds patience);
  void send(const GcodeLine& line);
  void poll();
  void fail(const std::string& cause, bool permanent = false);
  std::optional<common::Vec3> position_in(const GrblStatus& status) const;

  // In grbl_handshake.cpp: bringing the controller to a known state.
  void on_banner(std::string_view line);
  void on_handshake_answered();
  void on_handshake_deadline();
  void halt();
  void watch_halt(const GrblStatus& status);
  void reset();
  void settle();
  void home();
  void check_lock(const GrblStatus& status);
  void set_modes();
  void locate(const GrblStatus& status);
  void ask_for_position(const GrblStatus& status);

  GrblSetup setup_;
  common::Vec3 zero_;      // Machine zero, in rig coordinates.
  common::Vec3 position_;  // Where the tool is, or will be when the running path ends.
  bool origin_taken_ = false;
  Connection connection_;
  common::Seconds now_ = 0;
  std::string output_;
  std::vector<Event> events_;
};

}  // namespace protocols
