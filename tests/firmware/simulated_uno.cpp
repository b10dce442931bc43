#include "tests/firmware/simulated_uno.hpp"

#include <avr_adc.h>
#include <avr_eeprom.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <stdexcept>
#include <utility>

// simavr 1.6 never frees some of a chip's parts.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer looks for this name.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libsimavr\n";
}

namespace {

constexpr uint32_t clock_hz = 16'000'000;
// simavr counts 11 bits to a byte, and silently drops what comes faster.
constexpr avr_cycle_count_t cycles_per_byte = clock_hz * 11 / 115200;
constexpr int first_ram_address = 0x100;

elf_firmware_t* loaded_program(const std::string& file) {
  static std::map<std::string, elf_firmware_t> programs;
  const auto [found, is_new] = programs.try_emplace(file);
  if (!is_new) return &found->second;
  avr_global_logger_set([](avr_t*, int, const char*, va_list) {});
  if (elf_read_firmware(file.c_str(), &found->second) != 0) throw std::runtime_error("cannot read " + file);
  found->second.frequency = clock_hz;
  return &found->second;
}

avr_irq_t* uart_irq(avr_t* avr, int which) {
  return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), which);
}

}  // namespace

SimulatedUno::Eeprom SimulatedUno::blank_eeprom() {
  Eeprom eeprom;
  eeprom.fill(0xff);
  return eeprom;
}

SimulatedUno::SimulatedUno(Eeprom eeprom, const std::string& elf_file) {
  elf_firmware_t* program = loaded_program(elf_file);
  avr_ = avr_make_mcu_by_name("atmega328p");
  avr_init(avr_);
  avr_load_firmware(avr_, program);
  avr_->sleep = [](avr_t*, avr_cycle_count_t) {};  // Virtual time only.
  std::generate(avr_->data + first_ram_address, avr_->data + avr_->ramend + 1, std::minstd_rand(7));
  avr_eeprom_desc_t image{eeprom.data(), 0, sizeof eeprom};
  avr_ioctl(avr_, AVR_IOCTL_EEPROM_SET, &image);

  avr_irq_register_notify(
      uart_irq(avr_, UART_IRQ_OUTPUT),
      [](avr_irq_t*, uint32_t byte, void* text) { static_cast<std::string*>(text)->push_back(byte); }, &received_);
  for (int i = 0; i < 3; ++i) {
    servo_pins_[i].board = this;
    avr_irq_register_notify(avr_io_getirq(avr_, AVR_IOCTL_IOPORT_GETIRQ('B'), i + 1), on_servo_pin, &servo_pins_[i]);
  }
  start_wire();
}

SimulatedUno::~SimulatedUno() {
  avr_terminate(avr_);
  std::free(avr_);
}

void SimulatedUno::reset() {
  const std::vector<uint8_t> ram(avr_->data + first_ram_address, avr_->data + avr_->ramend + 1);
  avr_reset(avr_);
  std::copy(ram.begin(), ram.end(), avr_->data + first_ram_address);
  for (ServoPin& pin : servo_pins_) pin = {.board = this};
  start_wire();
}

std::string SimulatedUno::run(common::Seconds duration) {
  const common::Seconds end = now() + duration;
  while (now() < end) {
    const int state = avr_run(avr_);
    if (state == cpu_Crashed || state == cpu_Done) throw std::runtime_error("the firmware crashed");
  }
  return std::exchange(received_, {});
}

std::string SimulatedUno::ask(std::string_view bytes, common::Seconds duration) {
  send(bytes);
  return run(duration);
}

common::Seconds SimulatedUno::now() const {
  return static_cast<double>(avr_->cycle) / clock_hz;
}

std::vector<SimulatedUno::Pulse> SimulatedUno::take_pulses(int servo) {
  return std::exchange(servo_pins_.at(servo - 1).pulses, {});
}

bool SimulatedUno::relay_energised(int channel) const {
  avr_ioport_state_t port{};
  avr_ioctl(avr_, AVR_IOCTL_IOPORT_GETSTATE('D'), &port);
  return ((port.port & port.ddr) >> (4 + channel) & 1) != 0;
}

SimulatedUno::Eeprom SimulatedUno::eeprom() const {
  Eeprom eeprom{};
  avr_eeprom_desc_t image{eeprom.data(), 0, sizeof eeprom};
  avr_ioctl(avr_, AVR_IOCTL_EEPROM_GET, &image);
  return eeprom;
}

void SimulatedUno::set_analog_input(double level) {
  avr_->avcc = 5000;
  avr_raise_irq(avr_io_getirq(avr_, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), static_cast<uint32_t>(level * avr_->avcc));
}

double SimulatedUno::pwm_output() const {
  constexpr int ocr1a = 0x88;
  return (avr_->data[ocr1a] + 256 * avr_->data[ocr1a + 1]) / 1023.0;
}

void SimulatedUno::on_servo_pin(avr_irq_t* /*irq*/, uint32_t level, void* pin) {
  ServoPin& watched = *static_cast<ServoPin*>(pin);
  const common::Seconds now = watched.board->now();
  if (level != 0) {
    watched.rose_at = now;
  } else if (watched.rose_at >= 0) {
    watched.pulses.push_back({watched.rose_at, (now - watched.rose_at) * 1e6});
    watched.rose_at = -1;
  }
}

// Feeds the chip one byte at a time, as a wire at 115200 baud does.
void SimulatedUno::start_wire() {
  uint32_t no_echo_or_pauses = 0;
  avr_ioctl(avr_, AVR_IOCTL_UART_SET_FLAGS('0'), &no_echo_or_pauses);
  const auto next_byte = [](avr_t* avr, avr_cycle_count_t when, void* queue) {
    auto& unsent = *static_cast<std::deque<char>*>(queue);
    if (!unsent.empty()) {
      avr_raise_irq(uart_irq(avr, UART_IRQ_INPUT), static_cast<uint8_t>(unsent.front()));
      unsent.pop_front();
    }
    return when + cycles_per_byte;
  };
  avr_cycle_timer_register(avr_, cycles_per_byte, next_byte, &unsent_);
}
