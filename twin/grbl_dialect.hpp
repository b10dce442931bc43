#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twin {

enum class GrblVersion { v0_9j, v1_1h };

/// Why a line is refused, numbered as GRBL 1.1 numbers it.
enum class GrblError {
  none = 0,
  no_letter = 1,
  bad_number = 2,
  bad_statement = 3,
  negative = 4,
  setting_disabled = 5,
  short_pulse = 6,
  blank_eeprom = 7,
  not_idle = 8,
  locked = 9,
  homing_off = 10,
  too_long = 11,
  jog_out_of_range = 15,
  bad_jog = 16,
  unsupported = 20,
  modal_clash = 21,
  no_feed = 22,
  axis_clash = 24,
  repeated_word = 25,
  no_axis = 26,
  missing_value = 28,
  bad_coordinate_system = 29,
  g53_needs_line = 30,
  stray_axis = 31,
  no_arc_offset = 35,
  unused_word = 36,
};

enum class GrblAlarm { hard_limit = 1, soft_limit = 2, reset_in_motion = 3, reset_in_homing = 6, no_switch = 9 };

/// The sizes and wordings in which the two versions differ.
struct GrblDialect {
  GrblVersion version = GrblVersion::v1_1h;

  bool modern() const { return version == GrblVersion::v1_1h; }
  size_t receive_buffer_bytes() const { return modern() ? 128 : 127; }
  size_t planner_slots() const { return modern() ? 15 : 17; }

  std::string banner() const;
  std::string reply(GrblError error) const;
  std::string alarm(GrblAlarm alarm) const;
  std::string message(std::string_view text) const;
  std::vector<std::string> help() const;
  std::vector<std::string> build_info() const;
};

}  // namespace twin
