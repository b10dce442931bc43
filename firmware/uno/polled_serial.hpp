#pragma once

#include <avr/io.h>

// The Uno's serial port at 115200 baud, for programs that can afford to wait for it.
namespace firmware {

inline void start_serial() {
  constexpr uint32_t baud = 115200;
  UCSR0A = _BV(U2X0);
  UBRR0 = (F_CPU / 8 + baud / 2) / baud - 1;
  UCSR0B = _BV(RXEN0) | _BV(TXEN0);
}

inline void write_serial(char byte) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = byte;
}

}  // namespace firmware
