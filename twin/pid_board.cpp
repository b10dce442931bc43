#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "firmware/pid_program.hpp"
#include "twin/linked_device.hpp"

namespace twin {
namespace {

/// The PID firmware, with its output wired to its input through a resistor and a capacitor.
class PidBoard : public LinkedDevice {
 public:
  PidBoard() : LinkedDevice(1, serial_byte_time) {}

  void print(const char* text) { printed_ += text; }
  void print(uint32_t count) { printed_ += std::to_string(count); }
  void print(float number) { printed_ += fmt::format("{:.6e}", number); }

  float measure() {
    constexpr Seconds time_constant = 0.5;
    constexpr double converter_steps = 1023;
    charge_ = std::lerp(output_, charge_, std::exp((std::exchange(charged_at_, now()) - now()) / time_constant));
    return static_cast<float>(std::round(charge_ * converter_steps) / converter_steps);
  }

  void actuate(float output) {
    measure();
    output_ = std::clamp(output, 0.0F, 1.0F);
  }

 private:
  uint32_t now_us() const { return static_cast<uint32_t>(std::llround(now() * 1e6)); }

  void connected(size_t /*port*/) override {
    program_ = std::make_unique<firmware::PidProgram<PidBoard>>(*this);
    actuate(0);
  }

  void received(size_t /*port*/, std::string_view bytes) override {
    for (const char byte : bytes) program_->receive(byte, now_us());
    run_timers();
  }

  Seconds next_timer() const override {
    if (!program_ || !program_->running()) return common::never;
    return now() + std::max(0, static_cast<int32_t>(program_->due_us() - now_us())) * 1e-6;
  }

  void run_timers() override {
    if (program_) program_->poll(now_us());
    emit(0, std::exchange(printed_, {}));
  }

  std::unique_ptr<firmware::PidProgram<PidBoard>> program_;
  std::string printed_;
  double output_ = 0;
  double charge_ = 0;
  Seconds charged_at_ = 0;
};

}  // namespace

std::unique_ptr<LinkedDevice> make_pid_board() {
  return std::make_unique<PidBoard>();
}

}  // namespace twin
