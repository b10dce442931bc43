#include "protocols/grbl_replies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "common/text.hpp"
#include "protocols/line_reader.hpp"

namespace protocols {
namespace {

/// GRBL 1.1 sends the code, and 0.9 the name.
struct Meaning {
  int code;
  std::string_view name;
  std::string_view text;
};

constexpr std::array error_meanings{
    Meaning{1, "Expected command letter", "a word without a letter; suspect noise on the cable"},
    Meaning{2, "Bad number format", "a bad number; suspect noise on the cable"},
    Meaning{3, "Invalid statement", "an unknown $ command"},
    Meaning{4, "Value < 0", "a negative value"},
    Meaning{5, "Setting disabled", "homing is off; set $22=1"},
    Meaning{7, "EEPROM read fail", "its stored settings were unreadable; enter them again"},
    Meaning{8, "Not idle", "it is not idle; check the hold and door inputs"},
    Meaning{9, "Alarm lock", "it is locked by an alarm"},
    Meaning{11, "Line overflow", "a line too long; suspect noise on the cable"},
    Meaning{15, "Travel exceeded", "a move beyond its travel"},
    Meaning{20, "Unsupported command", "an unsupported command"},
    Meaning{21, "Modal group violation", "two lines run together; suspect noise on the cable"},
    Meaning{22, "Undefined feed rate", "no feed rate"},
    Meaning{25, "Invalid gcode ID:25", "a repeated word; suspect noise on the cable"},
};

constexpr std::array alarm_meanings{
    Meaning{1, "Hard limit", "a limit switch closed; look for an obstacle, or noise on the switch wires"},
    Meaning{2, "Soft limit", "a move went beyond the soft limits; compare the rig's zero and travel with $130-$132"},
    Meaning{3, "Abort during cycle", "it was reset while moving"},
    Meaning{6, "Homing interrupted", "it was reset while homing"},
    Meaning{7, "Door open", "the door opened while homing"},
    Meaning{8, "Pull-off fail", "homing could not leave a switch; raise $27 or check the wiring"},
    Meaning{9, "Homing fail", "homing failed to find a switch; check the switches, motor power and $23"},
    Meaning{10, "EStop", "the emergency stop is pressed, or a second homing switch was not found"},
};

/// Reads a number from the front of `text` and steps over it.
template <typename Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !(std::abs(static_cast<double>(number)) < 1e9)) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::optional<common::Vec3> status_field(std::string_view line, std::string_view name) {
  const size_t start = line.find(name);
  if (start == std::string_view::npos) return std::nullopt;
  line.remove_prefix(start + name.size());
  common::Vec3 value;
  for (double* axis : {&value.x, &value.y, &value.z}) {
    const auto number = take_number<double>(line);
    if (!number || line.find_first_of(",|>") != 0) return std::nullopt;
    *axis = *number;
    line.remove_prefix(1);
  }
  return value;
}

std::string explain_reply(std::string_view line, std::span<const Meaning> meanings) {
  std::string_view detail = common::trim(line.substr(line.find(':') + 1));
  const auto code = take_number<int>(detail);
  for (const Meaning& meaning : meanings) {
    if (code ? *code == meaning.code : detail.starts_with(meaning.name)) {
      return fmt::format("{} ({})", quote_reply(line), meaning.text);
    }
  }
  return quote_reply(line);
}

}  // namespace

GrblLine classify_grbl_line(std::string_view line) {
  if (line == "ok") return GrblLine::ok;
  if (line.starts_with('[')) return GrblLine::other;  // Messages may hold anything, colour codes included.
  if (line.starts_with("error:")) return GrblLine::error;
  if (line.starts_with("ALARM:")) return GrblLine::alarm;
  if (line.starts_with("feeder ") || line.starts_with("error ")) return GrblLine::feeder_board;
  if (line.starts_with('$')) return GrblLine::setting;
  if (line.find("Grbl") != std::string_view::npos) return GrblLine::banner;
  if (is_damaged(line)) return GrblLine::damaged;
  return line.starts_with('<') && line.ends_with('>') ? GrblLine::status : GrblLine::other;
}

GrblStatus parse_grbl_status(std::string_view line) {
  return {.state = std::string(line.substr(1, line.find_first_of(",|>") - 1)),
          .machine_position = status_field(line, "MPos:"),
          .work_position = status_field(line, "WPos:"),
          .work_offset = status_field(line, "WCO:"),
          .old_format = line.find('|') == std::string_view::npos};
}

std::string grbl_firmware_name(std::string_view banner) {
  banner.remove_prefix(banner.find("Grbl"));
  const std::string name = common::printable(common::trim(banner.substr(0, banner.find('['))));
  return banner.find("FluidNC") == std::string_view::npos ? name : name + " (FluidNC)";
}

std::string explain_grbl_error(std::string_view line) {
  return explain_reply(line, error_meanings);
}

std::string explain_grbl_alarm(std::string_view line) {
  return explain_reply(line, alarm_meanings);
}

void GrblSettings::read(std::string_view line) {
  line.remove_prefix(1);
  const auto number = take_number<int>(line);
  if (!number || !line.starts_with('=')) return;
  line.remove_prefix(1);
  if (const auto value = take_number<double>(line)) values_[*number] = *value;
}

std::optional<double> GrblSettings::value(int number) const {
  return values_.contains(number) ? std::optional(values_.at(number)) : std::nullopt;
}

std::optional<bool> GrblSettings::homing_enabled() const {
  if (!values_.contains(22)) return std::nullopt;
  return static_cast<int>(values_.at(22)) % 2 == 1;  // grblHAL keeps options in the higher bits.
}

int GrblSettings::status_mask() const {
  return static_cast<int>(positive(10, 0));
}

double GrblSettings::mm_per_report_unit() const {
  return positive(13, 0) > 0 ? 25.4 : 1;
}

common::MachineLimits GrblSettings::limits() const {
  common::MachineLimits limits;
  limits.rate_mm_per_min = per_axis(110, limits.rate_mm_per_min);
  limits.acceleration_mm_per_s2 = per_axis(120, limits.acceleration_mm_per_s2);
  if (values_.contains(11)) limits.junction_deviation_mm = positive(11, 0);
  return limits;
}

bool GrblSettings::same_position(common::Vec3 a, common::Vec3 b) const {
  constexpr double rounding_mm = 0.006;  // A position and an offset, each to 0.0001 inch.
  const common::Vec3 steps_per_mm = per_axis(100, {20, 20, 20});
  const common::Vec3 apart = a - b;
  return std::abs(apart.x) <= 1 / steps_per_mm.x + rounding_mm &&
         std::abs(apart.y) <= 1 / steps_per_mm.y + rounding_mm && std::abs(apart.z) <= 1 / steps_per_mm.z + rounding_mm;
}

common::Seconds GrblSettings::longest_homing() const {
  const common::Vec3 travel_mm = per_axis(130, {300, 300, 100});
  const common::Vec3 rate = limits().rate_mm_per_min;
  const double seek = positive(25, 500);
  const double seek_minutes = travel_mm.x / std::min(seek, rate.x) + travel_mm.y / std::min(seek, rate.y) +
                              travel_mm.z / std::min(seek, rate.z);
  // Each axis backs off its switch and creeps up again, for at most five times the pull-off, with pauses to debounce.
  const double locate_minutes = 3 * 7 * positive(27, 1) / positive(24, 25);
  return 60 * (1.5 * seek_minutes + locate_minutes) + 12 * positive(26, 0) / 1000 + 5;
}

double GrblSettings::positive(int number, double fallback) const {
  const auto found = values_.find(number);
  return found != values_.end() && found->second > 0 ? found->second : fallback;
}

common::Vec3 GrblSettings::per_axis(int first_number, common::Vec3 fallback) const {
  return {positive(first_number, fallback.x), positive(first_number + 1, fallback.y),
          positive(first_number + 2, fallback.z)};
}

}  // namespace protocols
