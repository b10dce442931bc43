#include "twin/feeder_board.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <utility>

namespace twin {
namespace {

int64_t whole_ms(Seconds time) {
  return static_cast<int64_t>(time * 1000 + 1e-3);
}

}  // namespace

FeederBoard::FeederBoard(const firmware::Angles& angles, Seconds bootloader, Pins pins)
    : logic_(angles), bootloader_(bootloader), pins_(std::move(pins)), boots_at_(bootloader) {}

void FeederBoard::hardware_reset() {
  const bool was_sweeping = logic_.sweeping();
  logic_.advance(static_cast<uint32_t>(whole_ms(now_)));
  const firmware::Angles angles = logic_.angles();
  logic_ = firmware::FeederLogic(angles);
  boots_at_ = now_ + bootloader_;
  to_host_.clear();
  report_power();
  if (!was_sweeping) return;
  for (int servo = 1; servo <= firmware::servo_count; ++servo) pins_.servo_stopped(servo, angles.degrees[servo - 1]);
}

Seconds FeederBoard::next_inner_event() const {
  if (boots_at_) return *boots_at_;
  return logic_.sweeping() ? static_cast<double>(clock_ms_ + logic_.ms_until_arrival()) / 1000 : common::never;
}

Seconds FeederBoard::next_event() const {
  const Seconds command = from_host_.next_byte([](char byte) { return byte == '\n' || byte == '\r'; });
  return std::min({next_inner_event(), command, to_host_.next_line()});
}

void FeederBoard::advance_to(Seconds now) {
  while (std::min(next_inner_event(), from_host_.next_byte()) <= now) {
    now_ = std::min(next_inner_event(), from_host_.next_byte());
    if (boots_at_ && *boots_at_ > now_) {
      from_host_.take_byte();  // The bootloader has no use for it.
    } else {
      boots_at_.reset();
      run_firmware();
    }
  }
  now_ = now;
}

void FeederBoard::run_firmware() {
  clock_ms_ = whole_ms(now_);
  logic_.advance(static_cast<uint32_t>(clock_ms_));
  if (from_host_.next_byte() <= now_) logic_.receive(from_host_.take_byte(), static_cast<uint32_t>(clock_ms_));
  if (!logic_.has_output()) return;

  std::string output;
  while (logic_.has_output()) output += logic_.take_output();
  to_host_.send(output, now_);
  report_power();
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string answer;
    int servo = 0;
    if (words >> answer >> servo && answer == "ok") pins_.servo_stopped(servo, logic_.angles().degrees[servo - 1]);
  }
}

void FeederBoard::report_power() const {
  for (uint8_t channel = 1; channel <= firmware::power_channel_count; ++channel) {
    pins_.power(channel, logic_.powered(channel));
  }
}

}  // namespace twin
