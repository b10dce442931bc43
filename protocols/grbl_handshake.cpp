// How GrblDriver brings the controller to a known state, on connecting and after a stop.
#include <fmt/format.h>

#include "protocols/grbl_driver.hpp"

namespace protocols {
namespace {

constexpr common::Seconds bootloader_time = 2.5;
constexpr common::Seconds reset_time = 1.5;  // A reset in motion takes 0.76 s to bring the banner.
constexpr common::Seconds quiet_time = 0.1;  // Also lets an EEPROM write end, during which input is lost.
constexpr common::Seconds answer_time = 3;
constexpr common::Seconds longest_halt = 15;
constexpr common::Seconds handshake_poll_interval = 0.05;
constexpr int handshake_polls_before_fault = 40;  // Enough to meet the offset, which every 30th report holds.
constexpr int polls_to_find_controller = 6;
constexpr int polls_to_prove_rest = 4;

}  // namespace

void GrblDriver::connected(common::Seconds now) {
  now_ = now;
  connection_ = {};
  output_.clear();
  if (origin_taken_) {
    return fail(
        "the gantry has lost its position and does not home; a person must put the tool at the origin and confirm it",
        true);
  }
  connection_.give_up_at = now + bootloader_time + longest_halt;
  enter(Phase::listening, bootloader_time);
}

void GrblDriver::on_banner(std::string_view line) {
  const Phase phase = connection_.phase;
  const bool expected = connection_.established ? phase == Phase::resetting : phase <= Phase::reading_settings;
  if (!expected || now_ >= connection_.give_up_at) {
    return fail("the gantry controller restarted and lost its position; suspect its power supply or USB cable");
  }
  connection_.firmware = grbl_firmware_name(line);
  if (connection_.firmware.starts_with("Grbl 0.") && !connection_.firmware.starts_with("Grbl 0.9")) {
    return fail(quote_reply(connection_.firmware) + " is too old; flash GRBL 1.1", true);
  }
  connection_.work_offset.reset();
  settle();
}

void GrblDriver::on_handshake_answered() {
  switch (connection_.phase) {
    case Phase::reading_settings:
      if (setup_.homing) return home();
      enter(Phase::checking_lock, handshake_poll_interval);
      return poll();
    case Phase::homing:
      return set_modes();
    case Phase::setting_modes:
      enter(Phase::locating, handshake_poll_interval);
      return poll();
    default:  // A setting was written, so read them all back.
      connection_.give_up_at = now_ + answer_time;
      return settle();
  }
}

void GrblDriver::on_handshake_deadline() {
  const bool silent_stranger = !connection_.established && connection_.unanswered_polls >= polls_to_find_controller;
  switch (connection_.phase) {
    case Phase::listening:
      // No line may be sent before a reset: it could complete half a move that a killed run left in the buffer.
      return halt();
    case Phase::halting:
      if (silent_stranger) return reset();  // After a limit alarm GRBL hears nothing else.
      if (now_ >= connection_.give_up_at) return fail("the gantry did not come to rest after a feed hold");
      [[fallthrough]];
    case Phase::checking_lock:
    case Phase::locating:
      if (connection_.polls_without_progress >= handshake_polls_before_fault) {
        return fail("the gantry controller does not report its position; check its cable and power");
      }
      connection_.deadline = now_ + handshake_poll_interval;
      return poll();
    case Phase::resetting:  // grblHAL may send no banner.
    case Phase::settling:
      connection_.stream = {};
      if (connection_.established) return set_modes();
      enter(Phase::reading_settings, answer_time);
      return send({"$$"});
    case Phase::reading_settings:
      return fail("no GRBL controller answers on the gantry's port: " + connection_.reader.explain_silence());
    case Phase::homing:
      return fail("the gantry did not finish homing in time; check its cable, switches and motor power");
    default:
      return fail("the gantry controller stopped answering; check its cable and power");
  }
}

void GrblDriver::halt() {
  connection_.give_up_at = now_ + longest_halt;
  enter(Phase::halting, handshake_poll_interval);
  output_ += hold_byte;
  poll();
}

void GrblDriver::watch_halt(const GrblStatus& status) {
  // GRBL 0.9 says `Hold` while still slowing down, so there only a position that stays the same shows rest.
  const bool moving = status.in("Run") || status.in("Jog") || status.state == "Hold:1";
  if (status.state == "Hold:0" || (!moving && connection_.polls_without_progress >= polls_to_prove_rest)) {
    connection_.halted_at = position_in(status);
    return reset();
  }
  if (status.in("Run") || status.in("Idle")) output_ += hold_byte;
}

void GrblDriver::reset() {
  enter(Phase::resetting, reset_time);
  connection_.give_up_at = now_ + reset_time + answer_time;
  output_ += reset_byte;
}

void GrblDriver::settle() {
  if (connection_.phase != Phase::settling || now_ < connection_.give_up_at) enter(Phase::settling, quiet_time);
}

void GrblDriver::home() {
  if (!connection_.settings.homing_enabled().value_or(true)) {
    return fail("homing is off in the gantry controller; set $22=1 there, or `homing: false` in the rig file", true);
  }
  enter(Phase::homing, connection_.settings.longest_homing());
  send({"$H"});
}

// `$X` would unlock the controller, but would not make its position true.
void GrblDriver::check_lock(const GrblStatus& status) {
  if (!status.in("Alarm")) return set_modes();
  if (connection_.settings.homing_enabled().value_or(false)) {
    return fail("the gantry controller insists on homing; set `homing: true` in the rig file, or $22=0 there", true);
  }
  fail("the gantry controller is locked by an earlier alarm; put the tool at the origin and restart the board", true);
}

// Startup blocks run after every reset and homing cycle, and may have chosen inches or relative moves.
void GrblDriver::set_modes() {
  enter(Phase::setting_modes, answer_time);
  send({"G21G90G94"});
}

void GrblDriver::locate(const GrblStatus& status) {
  if (!status.in("Idle")) {
    return fail("the gantry controller is in state " + quote_reply(status.state) + " when it should be idle");
  }
  const auto position = position_in(status);
  if (!position) return ask_for_position(status);
  position_ = *position;
  enter(Phase::idle, common::never);

  if (connection_.established) {
    if (!connection_.settings.same_position(connection_.halted_at.value_or(position_), position_)) {
      return fail("the gantry controller lost its position while stopping");
    }
    events_.emplace_back(Stopped{position_});
    return;
  }
  if (!setup_.homing) {
    zero_ = zero_ + setup_.zero - position_;
    position_ = setup_.zero;
    origin_taken_ = true;
  }
  connection_.established = true;
  events_.emplace_back(Ready{position_, connection_.settings.limits(), connection_.firmware});
}

// GRBL 1.1 adds the missing offset to a later report. With 0.9 the only cure is a setting.
void GrblDriver::ask_for_position(const GrblStatus& status) {
  if (!status.old_format || connection_.established) return;
  if (connection_.enabled_position) return fail("the gantry controller reports no position; set $10=1 there", true);
  connection_.enabled_position = true;
  enter(Phase::enabling_position, answer_time);
  send({fmt::format("$10={}", connection_.settings.status_mask() | 1)});
}

}  // namespace protocols
