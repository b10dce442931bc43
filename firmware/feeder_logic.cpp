#include "firmware/feeder_logic.hpp"

namespace firmware {
namespace {

constexpr char name_and_version[] = "feeder 1.0";
constexpr uint8_t longest_answer = 64;
constexpr uint8_t longest_arrival = 10;

void skip_spaces(const char*& text) {
  while (*text == ' ') ++text;
}

bool ends_word(char next) {
  return next == ' ' || next == '\0';
}

/// The `take_` functions step over a word and the spaces after it, or return false and leave `text` alone.
bool take_word(const char*& text, const char* word) {
  const char* rest = text;
  while (*word != '\0') {
    if (*rest++ != *word++) return false;
  }
  if (!ends_word(*rest)) return false;
  text = rest;
  skip_spaces(text);
  return true;
}

bool take_number(const char*& text, uint8_t low, uint8_t high, uint8_t& number) {
  const char* rest = text;
  uint16_t value = 0;
  while (*rest >= '0' && *rest <= '9' && value <= high) value = value * 10 + (*rest++ - '0');
  if (rest == text || !ends_word(*rest) || value < low || value > high) return false;
  number = value;
  text = rest;
  skip_spaces(text);
  return true;
}

}  // namespace

FeederLogic::FeederLogic(const Angles& remembered) {
  for (uint8_t i = 0; i < servo_count; ++i) servos_[i].centidegrees = remembered.degrees[i] * 100U;
  print(name_and_version);
  print(" started\r\n");
}

bool FeederLogic::wants_input() const {
  const uint8_t room = output_tail_ - output_head_ - 1;
  return room >= longest_answer + servo_count * longest_arrival;
}

void FeederLogic::receive(char byte, uint32_t now_ms) {
  if (byte != '\n' && byte != '\r') {
    if (byte < ' ' || byte > '~' || !wants_input()) {
      line_error_ = "error damaged line\r\n";
    } else if (line_length_ == sizeof line_ - 1) {
      line_error_ = "error line too long\r\n";
    } else {
      line_[line_length_++] = byte;
    }
    return;
  }
  line_[line_length_] = '\0';
  if (wants_input()) {
    advance(now_ms);
    if (line_error_ != nullptr) {
      print(line_error_);
    } else {
      obey(line_);
    }
  }
  line_length_ = 0;
  line_error_ = nullptr;
}

void FeederLogic::advance(uint32_t now_ms) {
  now_ms_ = now_ms;
  for (uint8_t i = 0; i < servo_count; ++i) {
    Servo& servo = servos_[i];
    if (!servo.sweeping) continue;
    const uint32_t elapsed_ms = now_ms - servo.started_ms;
    const int32_t target = servo.target_degrees * 100L;
    if (elapsed_ms < servo.duration_ms) {
      const int32_t travel = target - servo.from_centidegrees;
      servo.centidegrees = servo.from_centidegrees + travel * static_cast<int32_t>(elapsed_ms) / servo.duration_ms;
      continue;
    }
    servo.centidegrees = target;
    servo.sweeping = false;
    print("ok ");
    print_number(i + 1);
    print(" ");
    print_number(servo.target_degrees);
    print("\r\n");
  }
}

uint16_t FeederLogic::pulse_us(uint8_t servo) const {
  const Servo& state = servos_[servo - 1];
  if (!state.driven) return 0;
  const uint32_t span_us = pulse_at_max_us - pulse_at_zero_us;
  return pulse_at_zero_us + span_us * state.centidegrees / (max_angle_degrees * 100U);
}

Angles FeederLogic::angles() const {
  Angles angles;
  for (uint8_t i = 0; i < servo_count; ++i) angles.degrees[i] = (servos_[i].centidegrees + 50) / 100;
  return angles;
}

bool FeederLogic::sweeping() const {
  for (const Servo& servo : servos_) {
    if (servo.sweeping) return true;
  }
  return false;
}

uint16_t FeederLogic::ms_until_arrival() const {
  uint16_t soonest_ms = 0xffff;
  for (const Servo& servo : servos_) {
    const uint16_t left_ms = servo.started_ms + servo.duration_ms - now_ms_;
    if (servo.sweeping && left_ms < soonest_ms) soonest_ms = left_ms;
  }
  return soonest_ms;
}

void FeederLogic::obey(const char* line) {
  skip_spaces(line);
  if (*line == '\0') return;
  if (*line >= '0' && *line <= '9') return start_sweep(line);
  if (take_word(line, "power")) return switch_power(line);
  if (take_word(line, "?") && *line == '\0') return describe();
  print("error expected ?, SERVO ANGLE or power CHANNEL on|off\r\n");
}

void FeederLogic::start_sweep(const char* arguments) {
  uint8_t number = 0;
  uint8_t degrees = 0;
  if (!take_number(arguments, 1, servo_count, number)) return print("error servo must be 1 to 3\r\n");
  if (!take_number(arguments, 0, max_angle_degrees, degrees) || *arguments != '\0') {
    return print("error angle must be 0 to 180\r\n");
  }
  Servo& servo = servos_[number - 1];
  const int32_t travel = degrees * 100L - servo.centidegrees;
  servo.from_centidegrees = servo.centidegrees;
  servo.target_degrees = degrees;
  servo.started_ms = now_ms_;
  servo.duration_ms = (travel < 0 ? -travel : travel) * 10 / sweep_degrees_per_second;
  servo.driven = true;
  servo.sweeping = true;
  advance(now_ms_);
}

void FeederLogic::switch_power(const char* arguments) {
  uint8_t channel = 0;
  if (!take_number(arguments, 1, power_channel_count, channel)) return print("error channel must be 1 to 3\r\n");
  const bool on = take_word(arguments, "on");
  if ((!on && !take_word(arguments, "off")) || *arguments != '\0') return print("error power must be on or off\r\n");
  power_cut_[channel - 1] = !on;
  print("ok power ");
  print_number(channel);
  print(on ? " on\r\n" : " off\r\n");
}

void FeederLogic::describe() {
  print(name_and_version);
  print(" angles");
  const Angles now = angles();
  for (const uint8_t degrees : now.degrees) {
    print(" ");
    print_number(degrees);
  }
  print(" power");
  for (const bool cut : power_cut_) print(cut ? " off" : " on");
  print("\r\n");
}

void FeederLogic::print(const char* text) {
  while (*text != '\0') output_[output_head_++] = *text++;
}

void FeederLogic::print_number(uint8_t number) {
  if (number >= 100) output_[output_head_++] = '0' + number / 100;
  if (number >= 10) output_[output_head_++] = '0' + number / 10 % 10;
  output_[output_head_++] = '0' + number % 10;
}

}  // namespace firmware
