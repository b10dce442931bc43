#pragma once

#include <string>
#include <string_view>

#include "twin/wire.hpp"

namespace twin {

/// An Arduino at the far end of a serial line. Everything takes place at the time last given to `advance_to`.
class Board {
 public:
  virtual ~Board() = default;

  /// What the reset button does, and DTR when the port is opened.
  virtual void hardware_reset() = 0;
  /// No output is due before this time.
  virtual Seconds next_event() const = 0;
  virtual void advance_to(Seconds now) = 0;

  virtual void receive(std::string_view bytes) { from_host_.send(bytes, now_); }
  virtual std::string take_output() { return to_host_.take_lines(now_); }

 protected:
  Seconds now_ = 0;
  Wire from_host_;
  Wire to_host_;
};

}  // namespace twin
