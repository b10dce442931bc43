#include "protocols/grbl_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace protocols {
namespace {

constexpr size_t receive_buffer_bytes = 127;
constexpr double largest_number = 1e6;  // Keeps a line well under GRBL's 79 characters.
constexpr double smallest_number = 0.001;

/// As short as can be, since each byte takes 87 µs on the wire, and never with an exponent.
std::string gcode_number(double value) {
  std::string text = fmt::format("{:.3f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text == "-0" ? "0" : text;
}

bool fits_gcode(const common::Move& move, common::Vec3 zero) {
  const double feed = move.feed_mm_per_min.value_or(1);
  return (move.to - zero).length() < largest_number && feed >= smallest_number && feed < largest_number &&
         move.dwell >= 0 && move.dwell < largest_number;
}

}  // namespace

std::optional<std::vector<std::string>> path_to_gcode(const common::Path& path, common::Vec3 zero) {
  std::vector<std::string> lines;
  std::array<std::string, 3> last_words;
  for (const common::Move& move : path) {
    if (!fits_gcode(move, zero)) return std::nullopt;
    const common::Vec3 to = move.to - zero;
    const std::array words{"X" + gcode_number(to.x), "Y" + gcode_number(to.y), "Z" + gcode_number(to.z)};
    std::string changed;
    for (size_t axis = 0; axis < words.size(); ++axis) {
      if (words[axis] != last_words[axis]) changed += words[axis];
    }
    last_words = words;
    // G53 means machine coordinates, whatever offsets the controller has stored.
    if (!changed.empty()) {
      lines.push_back(move.feed_mm_per_min ? "G53G1" + changed + "F" + gcode_number(*move.feed_mm_per_min)
                                           : "G53G0" + changed);
    }
    if (move.dwell > 0) lines.push_back("G4P" + gcode_number(std::max(move.dwell, smallest_number)));
  }
  if (lines.empty() || !lines.back().starts_with("G4")) lines.emplace_back("G4P0");
  return lines;
}

std::string GrblStream::take_sendable() {
  std::string bytes;
  while (!waiting_.empty() && unanswered_bytes_ + waiting_.front().size() <= receive_buffer_bytes) {
    bytes += waiting_.front();
    unanswered_bytes_ += waiting_.front().size();
    unanswered_sizes_.push_back(waiting_.front().size());
    waiting_.pop_front();
  }
  return bytes;
}

bool GrblStream::acknowledge() {
  if (unanswered_sizes_.empty()) return false;
  unanswered_bytes_ -= unanswered_sizes_.front();
  unanswered_sizes_.pop_front();
  return true;
}

}  // namespace protocols
