// The PID program on an Arduino Uno, at 115200 baud. In a real loop it measures A0 and drives D9 by PWM; on both,
// 0 to 1 stands for 0 to 5 V.
#include <avr/interrupt.h>
#include <avr/io.h>

#include "firmware/pid_program.hpp"
#include "firmware/uno/polled_serial.hpp"

namespace {

constexpr uint16_t full_scale = 1023;  // Of the converter and of the PWM.
constexpr uint16_t tick_us = 200;

// Its indices wrap by themselves.
volatile char heard[256];
volatile uint8_t heard_end = 0;
volatile uint32_t clock_us = 0;

struct Uno {
  static void print(const char* text) {
    while (*text != '\0') firmware::write_serial(*text++);
  }

  static void print(uint32_t count) {
    char text[11];
    print(ultoa(count, text, 10));
  }

  static void print(float number) {
    char text[16];
    print(dtostre(number, text, 6, 0));
  }

  static float measure() {
    ADCSRA |= _BV(ADSC);
    loop_until_bit_is_clear(ADCSRA, ADSC);
    return static_cast<float>(ADC) / full_scale;
  }

  static void actuate(float output) {
    OCR1A = output >= 1 ? full_scale : output > 0 ? static_cast<uint16_t>(lround(output * double{full_scale})) : 0;
  }
};

uint32_t now_us() {
  cli();
  const uint32_t now = clock_us;
  sei();
  return now;
}

}  // namespace

ISR(USART_RX_vect) {
  heard[heard_end] = UDR0;
  heard_end = heard_end + 1;
}

ISR(TIMER0_COMPA_vect) {
  clock_us = clock_us + tick_us;
}

int main() {
  firmware::start_serial();
  UCSR0B |= _BV(RXCIE0);
  TCCR0A = _BV(WGM01);
  TCCR0B = _BV(CS01) | _BV(CS00);
  OCR0A = F_CPU / 64 / (1000000 / tick_us) - 1;
  TIMSK0 = _BV(OCIE0A);
  DDRB |= _BV(PB1);
  TCCR1A = _BV(COM1A1) | _BV(WGM11) | _BV(WGM10);  // Phase-correct, so that 0 gives no pulse at all.
  TCCR1B = _BV(CS10);
  ADMUX = _BV(REFS0);
  ADCSRA = _BV(ADEN) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0);
  sei();

  Uno uno;
  firmware::PidProgram<Uno> program(uno);
  for (uint8_t next = 0;; program.poll(now_us())) {
    if (next != heard_end) program.receive(heard[next++], now_us());
  }
}
