#pragma once

#include <deque>
#include <string>

#include "protocols/link.hpp"
#include "twin/board.hpp"

namespace twin {

/// The USB cable to a board. Opening it resets the board, as DTR does.
class UsbLink : public protocols::Link {
 public:
  explicit UsbLink(Board& board) : board_(board) {}

  void open(protocols::LinkListener listener) override;
  void write(std::string bytes) override;
  void close() override;

  /// The board runs on, unheard, and the cable is back after five seconds.
  void unplug();
  bool plugged() const { return now_ >= returns_at_; }

  Seconds next_event() const;
  /// Moves the board on, and keeps what the listener is to hear for `deliver`.
  void advance_to(Seconds now);
  void deliver();

 private:
  struct Notice {
    enum class Kind { opened, received, closed } kind;
    std::string text;
  };

  Board& board_;
  protocols::LinkListener listener_;
  std::deque<Notice> notices_;
  bool open_ = false;
  Seconds now_ = 0;
  Seconds returns_at_ = 0;
};

}  // namespace twin
