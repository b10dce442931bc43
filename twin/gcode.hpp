#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "common/time.hpp"
#include "twin/grbl_dialect.hpp"
#include "twin/space.hpp"

namespace twin {

/// What the G-code parser remembers from line to line. Any reset restores these defaults.
struct GcodeModes {
  int motion = 0;
  int coordinate_system = 54;
  int plane = 17;
  int units = 21;
  int distance = 90;
  int spindle = 5;
  int coolant = 9;
  double feed_mm_per_min = 0;
  double spindle_speed = 0;
  double tool = 0;
  Vec3 g92_offset;
};

struct GcodeState {
  GcodeModes modes;
  Vec3 position;                 // Machine position at the end of the last move accepted.
  std::array<Vec3, 8> stored{};  // G54 to G59, G28 and G30, which live in EEPROM.

  Vec3 work_offset() const { return stored.at(modes.coordinate_system - 54) + modes.g92_offset; }
};

/// What one line asks for, in the order in which it is done. A refused line asks for nothing.
struct GcodeBlock {
  GrblError error = GrblError::none;
  GcodeState after;
  std::optional<common::Seconds> dwell;
  bool sets_offset = false;
  std::vector<Vec3> targets;  // Machine positions.
  double feed_mm_per_min = common::never;
};

/// Takes a number as GRBL reads them, with no exponent, off the front of `text`.
std::optional<double> take_number(std::string_view& text);

/// `line` is in upper case, without spaces and comments.
GcodeBlock interpret_gcode(std::string_view line, const GcodeState& state);
/// The same for what follows `$J=`.
GcodeBlock interpret_jog(std::string_view line, const GcodeState& state);

}  // namespace twin
