#pragma once

#include <functional>
#include <optional>

#include "firmware/feeder_logic.hpp"
#include "twin/board.hpp"

namespace twin {

/// The feeders' Arduino, running the firmware's own logic. It is powered on at time zero.
class FeederBoard : public Board {
 public:
  /// Servos and channels count from 1.
  struct Pins {
    std::function<void(int servo, int degrees)> servo_stopped;
    std::function<void(int channel, bool on)> power;  // Also called when nothing has changed.
  };

  FeederBoard(const firmware::Angles& angles, Seconds bootloader, Pins pins);

  void hardware_reset() override;
  Seconds next_event() const override;
  void advance_to(Seconds now) override;

 private:
  Seconds next_inner_event() const;
  void run_firmware();
  void report_power() const;

  firmware::FeederLogic logic_;
  Seconds bootloader_;
  Pins pins_;
  std::optional<Seconds> boots_at_;
  int64_t clock_ms_ = 0;  // When the firmware last ran.
};

}  // namespace twin
