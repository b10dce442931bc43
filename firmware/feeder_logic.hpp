#pragma once

// Compiled for the host and by avr-gcc 5.4, so: C++14, no heap, no standard library, and `int` may have 16 bits.
#include <stdint.h>

namespace firmware {

constexpr uint8_t servo_count = 3;
constexpr uint8_t power_channel_count = 3;
constexpr uint8_t max_angle_degrees = 180;
constexpr uint8_t sweep_degrees_per_second = 90;
constexpr uint16_t pulse_at_zero_us = 544;  // The range of Arduino's Servo library, so that angles carry over from it.
constexpr uint16_t pulse_at_max_us = 2400;

/// Where the servos stand. Hobby servos are sold centred.
struct Angles {
  uint8_t degrees[servo_count] = {90, 90, 90};
};

/// All that the feeder board does, apart from touching its pins. Servos and power channels count from 1.
///
///   (at reset)    feeder 1.0 started
///   ?             feeder 1.0 angles 30 120 30 power on on off
///   2 90          ok 2 90            on arrival; a later command for that servo replaces this one, unanswered
///   power 3 off   ok power 3 off
///   other lines   error WHY
///
/// A reset is a new object, given the `angles()` of the old one. Times may wrap around.
class FeederLogic {
 public:
  explicit FeederLogic(const Angles& remembered = Angles());

  /// False while unsent output leaves no room for another answer. Input must wait until then.
  bool wants_input() const;
  void receive(char byte, uint32_t now_ms);
  /// Moves the servos on and answers those that have arrived.
  void advance(uint32_t now_ms);

  bool has_output() const { return output_head_ != output_tail_; }
  char take_output() { return output_[output_tail_++]; }

  /// Zero until the servo's first command: without pulses it stays where it is.
  uint16_t pulse_us(uint8_t servo) const;
  bool powered(uint8_t channel) const { return !power_cut_[channel - 1]; }
  Angles angles() const;
  bool sweeping() const;
  /// From the time last given to the next arrival. Only while `sweeping()`.
  uint16_t ms_until_arrival() const;

 private:
  struct Servo {
    uint16_t centidegrees = 0;
    uint16_t from_centidegrees = 0;
    uint8_t target_degrees = 0;
    uint32_t started_ms = 0;
    uint16_t duration_ms = 0;
    bool driven = false;
    bool sweeping = false;
  };

  void obey(const char* line);
  void start_sweep(const char* arguments);
  void switch_power(const char* arguments);
  void describe();
  void print(const char* text);
  void print_number(uint8_t number);

  Servo servos_[servo_count];
  bool power_cut_[power_channel_count] = {};
  uint32_t now_ms_ = 0;

  char line_[24] = {};
  uint8_t line_length_ = 0;
  const char* line_error_ = nullptr;

  char output_[256] = {};  // A ring whose indices wrap by themselves.
  uint8_t output_head_ = 0;
  uint8_t output_tail_ = 0;
};

}  // namespace firmware
