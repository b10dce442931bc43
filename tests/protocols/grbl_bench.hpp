#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "protocols/grbl_driver.hpp"
#include "twin/grbl.hpp"

/// A GrblDriver wired to the twin's GRBL on a virtual clock, with a cable that can be tampered with.
class GrblBench {
 public:
  using Driver = protocols::GrblDriver;

  static constexpr common::Vec3 start{270, 280, 55};
  static constexpr common::Vec3 switches{285, 295, 60};

  GrblBench(twin::GrblVersion version, bool homing, std::map<int, double> settings = {}, bool blank_eeprom = false)
      : grbl({.version = version,
              .settings = with_homing(std::move(settings), homing),
              .mechanics = {.start = start, .switches = homing ? std::optional(switches) : std::nullopt},
              .bootloader = 1.5,
              .blank_eeprom = blank_eeprom},
             [this](const twin::Stroke& stroke) { last_motion = stroke.end(); }),
        driver({.homing = homing, .zero = homing ? switches : start}) {}

  /// Opens the port, which restarts an Uno but not every board.
  void open(bool restarts = true) {
    pass(0.01, false);
    if (restarts) grbl.hardware_reset();
    driver.connected(now);
  }

  Driver::Ready connect(bool restarts = true) {
    open(restarts);
    return expect<Driver::Ready>();
  }

  void run(const common::Path& path, common::Seconds expected = 0) { driver.run(path, expected, now); }

  /// Lets time pass. Without `listening`, the port is closed and what GRBL says is lost.
  void pass(common::Seconds duration, bool listening = true) {
    for (const common::Seconds end = now + duration; now < end;) step(end, listening);
  }

  /// Runs until the next event, which must be of this kind.
  template <typename Wanted>
  Wanted expect() {
    for (const common::Seconds end = now + 600; events.empty() && now < end;) step(end, true);
    if (events.size() != 1) throw std::runtime_error(std::to_string(events.size()) + " events came, not one");
    const Driver::Event event = std::exchange(events, {}).front();
    if (const auto* wanted = std::get_if<Wanted>(&event)) return *wanted;
    const auto* fault = std::get_if<Driver::Fault>(&event);
    throw std::runtime_error(fault != nullptr ? fault->cause : "another event came");
  }

  std::string fault() { return expect<Driver::Fault>().cause; }
  double distance_to(common::Vec3 point) const { return (grbl.tool() - point).length(); }

  twin::Grbl grbl;
  Driver driver;
  common::Seconds now = 0;
  common::Seconds last_motion = 0;
  std::vector<Driver::Event> events;
  std::string sent;
  std::function<void(std::string&)> tamper_with_commands = [](std::string&) {};
  std::function<void(std::string&)> tamper_with_replies = [](std::string&) {};

 private:
  static std::map<int, double> with_homing(std::map<int, double> settings, bool homing) {
    settings.try_emplace(22, homing ? 1 : 0);
    return settings;
  }

  void transmit() {
    std::string commands = driver.take_output();
    sent += commands;
    tamper_with_commands(commands);
    grbl.receive(commands);
    for (const Driver::Event& event : driver.take_events()) events.push_back(event);
  }

  void step(common::Seconds end, bool listening) {
    transmit();
    now = std::min({end, grbl.next_event(), driver.next_deadline()});
    grbl.advance_to(now);
    std::string replies = grbl.take_output();
    tamper_with_replies(replies);
    if (listening) driver.received(replies, now);
    driver.tick(now);
    transmit();
  }
};

/// Tampering that replaces the first `from` to pass, and then no more.
inline std::function<void(std::string&)> replace_once(std::string from, std::string to) {
  return [from, to, done = false](std::string& bytes) mutable {
    const size_t found = bytes.find(from);
    if (done || found == std::string::npos) return;
    bytes.replace(found, from.size(), to);
    done = true;
  };
}

inline constexpr std::array grbl_versions{twin::GrblVersion::v1_1h, twin::GrblVersion::v0_9j};
