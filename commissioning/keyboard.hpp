#pragma once

#include <termios.h>

#include <optional>
#include <string>

#include "commissioning/event_loop.hpp"

namespace commissioning {

/// Single keys from a terminal, which is put back as it was afterwards, or the same bytes from a pipe or file.
/// The rig is served while it waits. Its calls throw Interrupted.
class Keyboard {
 public:
  Keyboard(int descriptor, EventLoop& loop);
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// Arrows come as h, j, k and l, and Page Up and Page Down as u and d. Nothing at the end of the input.
  std::optional<char> key();
  /// The text up to Enter. Empty after Escape.
  std::string line(const std::string& prompt);
  /// Drops what a person typed meanwhile, so that the tool stops when a held key is let go.
  void drop_typed_ahead() const;

 private:
  bool byte_waiting() const;
  std::optional<char> byte();
  char escape_sequence();

  int descriptor_;
  EventLoop& loop_;
  std::optional<termios> original_;  // Only for a terminal.
};

}  // namespace commissioning
