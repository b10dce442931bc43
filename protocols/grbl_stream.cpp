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

std::array<std::string, 3> axis_words(common::Vec3 point) {
  return {"X" + gcode_number(point.x), "Y" + gcode_number(point.y), "Z" + gcode_number(point.z)};
}

bool fits_gcode(const common::Move& move, common::Vec3 zero) {
  const double feed = move.feed_mm_per_min.value_or(1);
  return (move.to - zero).length() < largest_number && feed >= smallest_number && feed < largest_number &&
         move.dwell >= 0 && move.dwell < largest_number;
}

}  // namespace

std::optional<std::vector<GcodeLine>> path_to_gcode(common::Vec3 from, const common::Path& path, common::Vec3 zero) {
  std::vector<GcodeLine> lines;
  auto last_words = axis_words(from - zero);
  bool at_rest = true;
  for (const common::Move& move : path) {
    if (!fits_gcode(move, zero)) return std::nullopt;
    const auto words = axis_words(move.to - zero);
    std::string changed;
    for (size_t axis = 0; axis < words.size(); ++axis) {
      if (words[axis] != last_words[axis]) changed += words[axis];
    }
    last_words = words;
    // G53 means machine coordinates, whatever offsets the controller has stored.
    if (!changed.empty()) {
      const auto& feed = move.feed_mm_per_min;
      lines.push_back({feed ? "G53G1" + changed + "F" + gcode_number(*feed) : "G53G0" + changed, at_rest});
      at_rest = false;
    }
    if (move.dwell > 0) {
      lines.push_back({"G4P" + gcode_number(std::max(move.dwell, smallest_number))});
      at_rest = true;
    }
  }
  if (lines.empty() || !at_rest) lines.push_back({"G4P0"});
  return lines;
}

std::string GrblStream::take_sendable() {
  std::string bytes;
  for (; !waiting_.empty() && !holding_back_; waiting_.pop_front()) {
    const std::string line = waiting_.front().text + '\n';
    if (unanswered_bytes_ + line.size() > receive_buffer_bytes) break;
    bytes += line;
    unanswered_bytes_ += line.size();
    unanswered_sizes_.push_back(line.size());
    holding_back_ = waiting_.front().starts_from_rest;
  }
  return bytes;
}

bool GrblStream::acknowledge() {
  if (unanswered_sizes_.empty()) return false;
  unanswered_bytes_ -= unanswered_sizes_.front();
  unanswered_sizes_.pop_front();
  if (unanswered_sizes_.empty()) holding_back_ = false;
  return true;
}

}  // namespace protocols
