#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <string_view>

#include "common/time.hpp"

namespace twin {

using common::Seconds;

/// One direction of a serial line at 115200 baud: the bytes that are on their way.
class Wire {
 public:
  void send(std::string_view bytes, Seconds now) {
    for (const char byte : bytes) {
      free_at_ = std::max(free_at_, now) + byte_time;
      bytes_.push_back({free_at_, byte});
    }
  }

  Seconds next_byte() const { return bytes_.empty() ? common::never : bytes_.front().arrival; }

  /// When the first byte that `matters` arrives; failing that, the last byte.
  template <class Predicate>
  Seconds next_byte(Predicate matters) const {
    if (bytes_.empty()) return common::never;
    const auto found = std::ranges::find_if(bytes_, matters, &Byte::value);
    return found == bytes_.end() ? bytes_.back().arrival : found->arrival;
  }

  Seconds next_line() const {
    return next_byte([](char byte) { return byte == '\n'; });
  }

  char take_byte() {
    const char byte = bytes_.front().value;
    bytes_.pop_front();
    return byte;
  }

  /// The lines that have arrived whole.
  std::string take_lines(Seconds now) {
    std::string lines;
    for (Seconds end = next_line(); end <= now; end = next_line()) {
      while (next_byte() <= end) lines += take_byte();
    }
    return lines;
  }

  void clear() { *this = {}; }

 private:
  static constexpr Seconds byte_time = 85e-6;  // A 16 MHz AVR comes no closer to 115200 baud than 117647.

  struct Byte {
    Seconds arrival;
    char value;
  };
  std::deque<Byte> bytes_;
  Seconds free_at_ = 0;
};

}  // namespace twin
