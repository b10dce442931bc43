#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "common/motion.hpp"

namespace protocols {

struct GcodeLine {
  std::string text;
  /// Nothing follows this line until it is accepted. Were a move from rest refused, the next would start within
  /// milliseconds, and a reset that meets GRBL starting up lets 50 ms of that move through.
  bool starts_from_rest = false;

  bool operator==(const GcodeLine&) const = default;
};

/// The G-code for a path, ending in a line that is answered only once the machine is at rest.
/// Nothing if the path holds a number that G-code cannot carry. `zero` is machine zero in rig coordinates.
std::optional<std::vector<GcodeLine>> path_to_gcode(common::Vec3 from, const common::Path& path, common::Vec3 zero);

/// Lines on their way to GRBL, which silently drops whatever does not fit its receive buffer.
class GrblStream {
 public:
  void queue(const GcodeLine& line) { waiting_.push_back(line); }
  /// As many whole lines as fit behind those not yet answered.
  std::string take_sendable();
  /// Counts one reply. False if no line was waiting for one.
  bool acknowledge();
  bool finished() const { return waiting_.empty() && unanswered_sizes_.empty(); }

 private:
  std::deque<GcodeLine> waiting_;
  std::deque<size_t> unanswered_sizes_;
  size_t unanswered_bytes_ = 0;
  bool holding_back_ = false;
};

}  // namespace protocols
