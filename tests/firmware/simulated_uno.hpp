#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "common/time.hpp"

struct avr_t;
struct avr_irq_t;

/// A real program on simavr's ATmega328P, with its serial port and pins watched.
class SimulatedUno {
 public:
  using Eeprom = std::array<uint8_t, 1024>;

  struct Pulse {
    common::Seconds start = 0;
    double width_us = 0;
  };

  static Eeprom blank_eeprom();

  /// Powers on, with noise in RAM.
  explicit SimulatedUno(Eeprom eeprom = blank_eeprom(), const std::string& elf_file = FEEDER_ELF);
  ~SimulatedUno();
  SimulatedUno(const SimulatedUno&) = delete;
  SimulatedUno& operator=(const SimulatedUno&) = delete;

  /// What opening the serial port does. RAM keeps its contents.
  void reset();
  void send(std::string_view bytes) { unsent_.insert(unsent_.end(), bytes.begin(), bytes.end()); }
  /// Returns what the board sent meanwhile.
  std::string run(common::Seconds duration);
  std::string ask(std::string_view bytes, common::Seconds duration = 0.02);

  common::Seconds now() const;
  /// Those since the last call. Servos count from 1.
  std::vector<Pulse> take_pulses(int servo);
  bool relay_energised(int channel) const;
  Eeprom eeprom() const;
  /// A0, as a fraction of 5 V.
  void set_analog_input(double level);
  /// The duty cycle that D9 has with 10-bit PWM.
  double pwm_output() const;

 private:
  struct ServoPin {
    const SimulatedUno* board = nullptr;
    common::Seconds rose_at = -1;
    std::vector<Pulse> pulses;
  };

  static void on_servo_pin(avr_irq_t* irq, uint32_t level, void* pin);
  void start_wire();

  avr_t* avr_ = nullptr;
  std::deque<char> unsent_;
  std::string received_;
  std::array<ServoPin, 3> servo_pins_;
};
