#include "protocols/grbl_driver.hpp"

#include <algorithm>
#include <utility>

namespace protocols {
namespace {

// A path on time is never polled. An overdue one is, and may go on for as long as the machine is seen to move.
constexpr common::Seconds path_poll_interval = 0.25;
constexpr int path_polls_before_fault = 8;

}  // namespace

GrblDriver::GrblDriver(GrblSetup setup) : setup_(setup), zero_(setup.zero) {}

void GrblDriver::disconnected(const std::string& cause) {
  fail(cause);
  output_.clear();
}

void GrblDriver::received(std::string_view bytes, common::Seconds now) {
  now_ = now;
  for (const std::string& line : connection_.reader.read(bytes)) {
    if (connection_.phase != Phase::offline) on_line(line);
  }
}

void GrblDriver::tick(common::Seconds now) {
  now_ = now;
  if (now < connection_.deadline) return;
  if (connection_.phase == Phase::running) return on_path_overdue();
  on_handshake_deadline();
}

void GrblDriver::run(const common::Path& path, common::Seconds expected, common::Seconds now) {
  now_ = now;
  if (connection_.phase != Phase::idle) return fail("the gantry was given a path while it was not ready");
  const auto lines = path_to_gcode(position_, path, zero_);
  if (!lines) return fail("the gantry was given a path with an impossible position, feed rate or dwell");
  connection_.longest_dwell = 0;
  for (const common::Move& move : path) {
    connection_.longest_dwell = std::max(connection_.longest_dwell, move.dwell);
    position_ = move.to;
  }
  enter(Phase::running, std::max(0.0, expected) + path_poll_interval);
  for (const GcodeLine& line : *lines) send(line);
}

void GrblDriver::stop(common::Seconds now) {
  now_ = now;
  if (!connection_.established) return fail("the gantry was stopped before it was ready");
  if (connection_.phase == Phase::running) return halt();
  if (connection_.phase != Phase::idle) return;  // Already stopping.
  std::erase_if(events_, [](const Event& event) { return std::holds_alternative<Arrived>(event); });
  events_.emplace_back(Stopped{position_});
}

std::string GrblDriver::take_output() {
  return std::exchange(output_, {});
}

std::vector<GrblDriver::Event> GrblDriver::take_events() {
  return std::exchange(events_, {});
}

common::Seconds GrblDriver::next_deadline() const {
  return connection_.deadline;
}

void GrblDriver::on_line(std::string_view line) {
  // Until homing begins, alarms and noise are left over from before the port was opened.
  const bool position_matters = connection_.established || connection_.phase >= Phase::homing;
  if (connection_.phase == Phase::settling) settle();
  switch (const GrblLine kind = classify_grbl_line(line)) {
    case GrblLine::ok:
    case GrblLine::error:
      return on_reply(kind, line);
    case GrblLine::status:
      return on_status(parse_grbl_status(line));
    case GrblLine::banner:
      return on_banner(line);
    case GrblLine::setting:
      if (connection_.phase == Phase::reading_settings) connection_.settings.read(line);
      return;
    case GrblLine::alarm:
      if (position_matters) fail("the gantry controller raised " + explain_grbl_alarm(line));
      return;
    case GrblLine::feeder_board:
      if (!position_matters) {
        return fail("the feeder board answers on the gantry's port; the two boards' ports are probably swapped", true);
      }
      [[fallthrough]];
    case GrblLine::damaged:
      if (position_matters) fail("a reply from the gantry controller was garbled; suspect noise on its cable");
      return;
    case GrblLine::other:
      return;
  }
}

void GrblDriver::on_reply(GrblLine kind, std::string_view line) {
  if (connection_.phase <= Phase::settling) return;  // These answer lines that the reset throws away.
  if (!connection_.stream.acknowledge()) {
    return fail(
        "the gantry controller answered a line that was not sent; another program, such as ModemManager, may be "
        "writing to its port");
  }
  if (kind == GrblLine::error) return fail("the gantry controller refused a line with " + explain_grbl_error(line));
  connection_.polls_without_progress = 0;
  connection_.unanswered_polls = 0;
  output_ += connection_.stream.take_sendable();
  if (!connection_.stream.finished()) return;
  if (connection_.phase != Phase::running) return on_handshake_answered();
  // A line cut short by a reset is answered `ok` too, so only a report that comes after it proves arrival.
  enter(Phase::running, path_poll_interval);
  poll();
}

void GrblDriver::on_status(const GrblStatus& status) {
  if (status.work_offset) connection_.work_offset = status.work_offset;
  const auto& last = connection_.last_status;
  if (last && last->any_position() != status.any_position()) connection_.polls_without_progress = 0;
  connection_.last_status = status;
  connection_.unanswered_polls = 0;

  if (connection_.established && status.in("Alarm")) return fail("the gantry controller is locked by an alarm");
  if (connection_.phase == Phase::running) return watch_path(status);
  if (connection_.phase == Phase::halting) return watch_halt(status);
  if (connection_.phase == Phase::checking_lock) return check_lock(status);
  if (connection_.phase == Phase::locating) return locate(status);
}

void GrblDriver::watch_path(const GrblStatus& status) {
  if (status.in("Hold") || status.in("Door")) {
    return fail("the gantry controller paused in state " + quote_reply(status.state) +
                "; check its hold button and door input, and their wires for noise");
  }
  const auto position = position_in(status);
  if (!connection_.stream.finished() || !status.in("Idle") || !position) return;
  if (!connection_.settings.same_position(*position, position_)) {
    return fail("the gantry stopped away from its target; a line was probably garbled by noise on its cable");
  }
  enter(Phase::idle, common::never);
  events_.emplace_back(Arrived{});
}

// Counting polls rather than time keeps a host that was itself held up from blaming the controller.
void GrblDriver::on_path_overdue() {
  if (connection_.unanswered_polls >= path_polls_before_fault) {
    return fail("the gantry controller stopped answering; check its cable and power");
  }
  if (connection_.polls_without_progress >= path_polls_before_fault + connection_.longest_dwell / path_poll_interval) {
    return fail("the gantry stands still with its path unconfirmed; a line or its 'ok' was probably lost to noise");
  }
  connection_.deadline = now_ + path_poll_interval;
  poll();
}

void GrblDriver::enter(Phase phase, common::Seconds patience) {
  connection_.phase = phase;
  connection_.deadline = now_ + patience;
  connection_.last_status.reset();
  connection_.unanswered_polls = 0;
  connection_.polls_without_progress = 0;
}

void GrblDriver::send(const GcodeLine& line) {
  connection_.stream.queue(line);
  output_ += connection_.stream.take_sendable();
}

void GrblDriver::poll() {
  output_ += poll_byte;
  ++connection_.unanswered_polls;
  ++connection_.polls_without_progress;
}

void GrblDriver::fail(const std::string& cause, bool permanent) {
  // GRBL carries on after a refused line, so a lift that failed would be followed by the move sideways.
  // Either byte stops that if the other is lost. Lines not yet taken must never leave.
  if (connection_.phase != Phase::offline) output_ = {hold_byte, reset_byte};
  connection_ = {};
  events_.emplace_back(Fault{cause, permanent});
}

std::optional<common::Vec3> GrblDriver::position_in(const GrblStatus& status) const {
  const double scale = connection_.settings.mm_per_report_unit();
  if (status.machine_position) return *status.machine_position * scale + zero_;
  if (!status.work_position || !connection_.work_offset) return std::nullopt;
  return (*status.work_position + *connection_.work_offset) * scale + zero_;
}

}  // namespace protocols
