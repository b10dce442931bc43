#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A PID controller that can be tested over its serial port; docs/controllers.md has the protocol.
// It uses no heap and no C++ library, so it builds for an AVR as for a host.
namespace firmware {

/// `Board` has `print(const char*)`, `print(uint32_t)`, `print(float)`, `float measure()` and `actuate(float)`.
template <class Board>
class PidProgram {
 public:
  explicit PidProgram(Board& board) : board_(board) {}

  void receive(char byte, uint32_t now_us) {
    if (byte != '\n' && byte != '\r') {
      if (size_ < sizeof line_) line_[size_++] = byte;
      return;
    }
    const uint8_t size = size_;
    size_ = 0;
    if (size == 0 || size == sizeof line_) return;
    line_[size] = '\0';
    obey(now_us);
  }

  /// Whether it is running the real loop, whose next sample is due at `due_us()`.
  bool running() const { return running_; }
  uint32_t due_us() const { return due_us_; }

  /// Call as often as possible.
  void poll(uint32_t now_us) {
    constexpr uint32_t longest_silence_us = 1000000;
    if (!running_ || static_cast<int32_t>(now_us - due_us_) < 0) return;
    if (now_us - heard_us_ > longest_silence_us + 2 * period_us_) return go_safe();  // The host is gone.
    const float actual = board_.measure();
    board_.actuate(update(desired_, actual) + disturbance_);
    say("Y ", sample_, static_cast<float>(ticks_++) * dt_);
    board_.print(" ");
    board_.print(actual);
    board_.print("\n");
    due_us_ += period_us_;
  }

 private:
  struct Gains {
    float kp, ki, kd, tf, u_min, u_max;
  };

  /// Reads the numbers after `word`. False unless the line has that word and so many numbers.
  bool is(const char* word, uint8_t count) {
    if (strncmp(line_, word, strlen(word)) != 0) return false;
    char* rest = line_ + strlen(word);
    for (uint8_t i = 0; i < count; ++i) {
      const char* begin = rest;
      numbers_[i] = static_cast<float>(strtod(begin, &rest));
      if (rest == begin || !isfinite(numbers_[i])) return false;
    }
    return *rest == '\0';
  }

  /// A count, which a float holds exactly up to 16 million.
  uint32_t first_number() const {
    return numbers_[0] >= 0 && numbers_[0] < 2e9F ? static_cast<uint32_t>(numbers_[0]) : 0;
  }

  void obey(uint32_t now_us) {
    if (is("STEP ", 3) && ready_) {
      say("U ", first_number(), update(numbers_[1], numbers_[2]));
      board_.print("\n");
    } else if (is("SET ", 3)) {
      set_desired(now_us);
    } else if (is("RESET ", 3) && numbers_[1] >= 0.001F && numbers_[1] <= 60) {
      reset();
    } else if (is("SAFE ", 1)) {
      safe_ = numbers_[0];
      go_safe();
    } else if (is("GAINS ", 6) && numbers_[3] >= 0 && numbers_[4] < numbers_[5]) {
      gains_ = {numbers_[0], numbers_[1], numbers_[2], numbers_[3], numbers_[4], numbers_[5]};
      board_.print("OK\n");
    } else {
      board_.print("ERROR\n");
    }
  }

  void reset() {
    dt_ = numbers_[1];
    period_us_ = static_cast<uint32_t>(lround(dt_ * 1e6));
    safe_ = numbers_[2];
    integral_ = derivative_ = previous_ = 0;
    ticks_ = 0;
    running_ = false;
    ready_ = true;
    board_.actuate(safe_);
    board_.print("READY ");
    board_.print(first_number());
    board_.print("\n");
  }

  // Only a reset lets it leave the safe output, so a late SET cannot start it again.
  void set_desired(uint32_t now_us) {
    if (!ready_) return;
    sample_ = first_number();
    desired_ = numbers_[1];
    disturbance_ = numbers_[2];
    heard_us_ = now_us;
    if (running_) return;
    running_ = true;
    due_us_ = now_us;
    previous_ = board_.measure();
  }

  void go_safe() {
    running_ = ready_ = false;
    board_.actuate(safe_);
    board_.print("SAFE\n");
  }

  // The integrator stands still while it would only push the output further past its limit.
  float update(float desired, float actual) {
    const float error = desired - actual;
    const float integral = integral_ + gains_.ki * dt_ * error;
    derivative_ = (gains_.tf * derivative_ - gains_.kd * (actual - previous_)) / (gains_.tf + dt_);
    previous_ = actual;
    const float wanted = gains_.kp * error + integral + derivative_;
    const float output = wanted < gains_.u_min ? gains_.u_min : wanted > gains_.u_max ? gains_.u_max : wanted;
    if ((wanted - output) * error <= 0) integral_ = integral;
    return output;
  }

  void say(const char* word, uint32_t count, float number) {
    board_.print(word);
    board_.print(count);
    board_.print(" ");
    board_.print(number);
  }

  Board& board_;
  Gains gains_ = {1.5F, 1.8F, 0.4F, 0.05F, -10, 10};
  char line_[96] = {};
  uint8_t size_ = 0;
  float numbers_[6] = {};
  bool ready_ = false;
  bool running_ = false;
  float dt_ = 0;
  float safe_ = 0;
  float desired_ = 0;
  float disturbance_ = 0;
  float integral_ = 0;
  float derivative_ = 0;
  float previous_ = 0;
  uint32_t sample_ = 0;  // The last that the host has named.
  uint32_t ticks_ = 0;
  uint32_t period_us_ = 0;
  uint32_t due_us_ = 0;
  uint32_t heard_us_ = 0;
};

}  // namespace firmware
