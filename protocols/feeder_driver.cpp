#include "protocols/feeder_driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "firmware/feeder_logic.hpp"
#include "protocols/grbl_replies.hpp"

namespace protocols {
namespace {

constexpr common::Seconds feeder_probe_interval = 0.5;
constexpr int feeder_probes_before_fault = 9;  // Outlasts the bootloader.
constexpr common::Seconds feeder_command_time =
    1.0 * firmware::max_angle_degrees / firmware::sweep_degrees_per_second + 1.5;

bool is_feeder_greeting(std::string_view line) {
  return line.find("feeder ") != std::string_view::npos && line.ends_with(" started");
}

}  // namespace

void FeederDriver::connected(common::Seconds now) {
  phase_ = Phase::identifying;
  reader_ = {};
  probes_ = 0;
  open_.clear();
  output_.clear();
  probe(now);
}

void FeederDriver::disconnected(const std::string& cause) {
  fail(cause);
}

void FeederDriver::received(std::string_view bytes, common::Seconds now) {
  for (const std::string& line : reader_.read(bytes)) {
    if (phase_ == Phase::identifying) {
      identify(line, now);
    } else if (phase_ == Phase::ready) {
      on_answer(line);
    }
  }
}

void FeederDriver::tick(common::Seconds now) {
  if (now < next_deadline()) return;
  if (phase_ == Phase::identifying) return probe(now);
  fail("the feeder board did not confirm " + quote_reply(open_.front().line) + "; check its cable and power");
}

void FeederDriver::sweep(int ticket, int servo, int angle_degrees, common::Seconds now) {
  command(ticket, fmt::format("{} {}", servo, angle_degrees), now);
}

void FeederDriver::switch_power(int ticket, int channel, bool on, common::Seconds now) {
  command(ticket, fmt::format("power {} {}", channel, on ? "on" : "off"), now);
}

std::string FeederDriver::take_output() {
  return std::exchange(output_, {});
}

std::vector<FeederDriver::Event> FeederDriver::take_events() {
  return std::exchange(events_, {});
}

common::Seconds FeederDriver::next_deadline() const {
  if (phase_ == Phase::identifying) return next_probe_;
  return open_.empty() ? common::never : open_.front().deadline;
}

void FeederDriver::identify(std::string_view line, common::Seconds now) {
  const GrblLine as_grbl = classify_grbl_line(line);
  if (as_grbl == GrblLine::banner || as_grbl == GrblLine::status) {
    return fail("GRBL answers on the feeder board's port; the two boards' ports are probably swapped", true);
  }
  if (is_feeder_greeting(line)) return probe(now);
  const size_t name_length = line.find(" angles ");
  if (!line.starts_with("feeder ") || name_length == std::string_view::npos || is_damaged(line)) return;
  const std::string_view name = line.substr(0, name_length);
  if (!name.starts_with("feeder 1.")) {
    return fail("the feeder board runs " + quote_reply(name) + "; flash it with this build's feeder.hex", true);
  }
  phase_ = Phase::ready;
  events_.emplace_back(Ready{std::string(name)});
}

void FeederDriver::on_answer(std::string_view line) {
  if (is_feeder_greeting(line)) {
    return fail("the feeder board restarted; give the servos a supply of their own, as they can drag the board's down");
  }
  if (line.starts_with("error")) {
    return fail("the feeder board answered " + quote_reply(line) +
                (open_.empty() ? " unasked; another program, such as ModemManager, may be writing to its port" : ""));
  }
  // An `ok` that matches nothing belongs to a sweep from before this connection.
  const auto answered =
      std::find_if(open_.begin(), open_.end(), [&](const OpenCommand& open) { return line == "ok " + open.line; });
  if (answered == open_.end()) return;
  events_.emplace_back(Done{answered->ticket});
  open_.erase(answered);
}

// No newline comes first: it could complete half a command that a killed run left behind.
void FeederDriver::probe(common::Seconds now) {
  if (probes_++ == feeder_probes_before_fault) {
    return fail("no feeder board answers on its port: " + reader_.explain_silence());
  }
  output_ += "?\n";
  next_probe_ = now + feeder_probe_interval;
}

void FeederDriver::command(int ticket, const std::string& line, common::Seconds now) {
  if (phase_ != Phase::ready) return fail("the feeder board was given a command while it was not ready");
  open_.push_back({ticket, line, now + feeder_command_time});
  output_ += line + '\n';
}

void FeederDriver::fail(const std::string& cause, bool permanent) {
  phase_ = Phase::offline;
  open_.clear();
  output_.clear();
  events_.emplace_back(Fault{cause, permanent});
}

}  // namespace protocols
