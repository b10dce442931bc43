// The feeder board: an Arduino Uno with servos 1-3 on D9-D11, and on D5-D7 relays that cut terminals 1-3 when high.
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "firmware/feeder_logic.hpp"
#include "firmware/uno/angle_memory.hpp"

namespace {

constexpr uint8_t first_servo_pin = _BV(PB1);
constexpr uint8_t servo_pins = _BV(PB1) | _BV(PB2) | _BV(PB3);
constexpr uint8_t first_relay_pin = _BV(PD5);
constexpr uint8_t relay_pins = _BV(PD5) | _BV(PD6) | _BV(PD7);

// The servos' 20 ms frame is four slots. Each servo's pulse opens one, and the last is empty.
constexpr uint8_t slots_per_frame = 4;
constexpr uint8_t slot_ms = 5;
constexpr uint8_t ticks_per_us = F_CPU / 8 / 1000000;
constexpr uint16_t slot_ticks = slot_ms * 1000U * ticks_per_us;

constexpr uint32_t baud = 115200;
constexpr char damage_mark = '\0';  // Makes the logic refuse the line.

volatile uint32_t clock_ms = 0;
volatile uint16_t pulse_ticks[slots_per_frame] = {};

volatile char input[256];  // A ring whose indices wrap by themselves.
volatile uint8_t input_head = 0;
volatile uint8_t input_tail = 0;

void start_hardware() {
  DDRB = servo_pins;
  DDRD = relay_pins;

  UCSR0A = _BV(U2X0);
  UBRR0 = (F_CPU / 8 + baud / 2) / baud - 1;
  UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);

  TCCR1B = _BV(WGM12) | _BV(CS11);
  OCR1A = slot_ticks - 1;
  TIMSK1 = _BV(OCIE1A);

  sleep_enable();
  sei();
}

uint32_t now_ms() {
  cli();
  const uint32_t now = clock_ms;
  sei();
  return now;
}

void drive_pins(const firmware::FeederLogic& logic) {
  for (uint8_t i = 0; i < firmware::servo_count; ++i) {
    const uint16_t ticks = logic.pulse_us(i + 1) * ticks_per_us;
    cli();
    pulse_ticks[i] = ticks;
    sei();
  }
  uint8_t cut = 0;
  for (uint8_t i = 0; i < firmware::power_channel_count; ++i) {
    if (!logic.powered(i + 1)) cut |= first_relay_pin << i;
  }
  PORTD = cut;
}

void send_output(firmware::FeederLogic& logic) {
  while (logic.has_output()) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = logic.take_output();
  }
}

void sleep_unless_input() {
  cli();
  // The instruction after `sei` runs before any interrupt, so a byte cannot slip in between.
  if (input_head == input_tail) {
    sei();
    sleep_cpu();
  }
  sei();
}

}  // namespace

// Fires at both edges of a pulse. The timer restarts by itself, so a late interrupt does not shift later ones.
ISR(TIMER1_COMPA_vect) {
  static uint8_t slot = 0;
  static uint16_t high_ticks = 0;
  if (high_ticks != 0) {
    PORTB = 0;
    OCR1A = slot_ticks - high_ticks - 1;
    high_ticks = 0;
    return;
  }
  PORTB = pulse_ticks[slot] != 0 ? first_servo_pin << slot : 0;
  high_ticks = pulse_ticks[slot];
  OCR1A = (high_ticks != 0 ? high_ticks : slot_ticks) - 1;
  slot = (slot + 1) % slots_per_frame;
  clock_ms += slot_ms;
}

ISR(USART_RX_vect) {
  const bool damaged = (UCSR0A & (_BV(FE0) | _BV(DOR0))) != 0;
  const char byte = UDR0;
  const uint8_t head = input_head;
  if (static_cast<uint8_t>(head + 1) == input_tail) {
    input[static_cast<uint8_t>(head - 1)] = damage_mark;  // Or `2 120` could lose a digit and be obeyed as `2 20`.
    return;
  }
  input[head] = damaged ? damage_mark : byte;
  input_head = head + 1;
}

int main() {
  firmware::AngleMemory memory;
  firmware::FeederLogic logic(memory.recall());
  start_hardware();
  while (true) {
    while (input_head != input_tail && logic.wants_input()) logic.receive(input[input_tail++], now_ms());
    logic.advance(now_ms());
    drive_pins(logic);
    memory.keep(logic.angles(), !logic.sweeping());
    send_output(logic);
    sleep_unless_input();
  }
}
