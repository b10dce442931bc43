#include "twin/gcode.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace twin {
namespace {

enum class Group { action, motion, plane, units, distance, feed_mode, coordinate_system, spindle, coolant };

// Commands are kept in tenths, so that G92.1 is 921.
std::optional<Group> group_of(char letter, int tenths) {
  struct Family {
    char letter;
    Group group;
    std::vector<int> members;
  };
  static const std::vector<Family> families{
      {'G', Group::action, {40, 100, 280, 281, 300, 301, 530, 920, 921}},
      {'G', Group::motion, {0, 10, 20, 30, 800}},
      {'G', Group::plane, {170, 180, 190}},
      {'G', Group::units, {200, 210}},
      {'G', Group::distance, {900, 910}},
      {'G', Group::feed_mode, {940}},
      {'G', Group::coordinate_system, {540, 550, 560, 570, 580, 590}},
      {'M', Group::spindle, {30, 40, 50}},
      {'M', Group::coolant, {80, 90}},
  };
  for (const Family& family : families) {
    if (family.letter == letter && std::ranges::count(family.members, tenths) > 0) return family.group;
  }
  return std::nullopt;
}

/// Interprets one line. Its steps throw the GrblError that refuses the line.
class LineInterpreter {
 public:
  LineInterpreter(const GcodeState& state, bool jog) : before_(state), jog_(jog), block_{.after = state} {}

  GcodeBlock run(std::string_view line) {
    try {
      while (!line.empty()) read_word(line);
      if (jog_) check_jog();
      set_modes();
      act();
      if (!values_.empty()) refuse(GrblError::unused_word);
    } catch (const Refusal& refusal) {
      return {.error = refusal.error, .after = before_};
    }
    if (!block_.targets.empty()) block_.after.position = block_.targets.back();
    if (jog_) block_.after.modes = before_.modes;
    return block_;
  }

 private:
  struct Refusal {
    GrblError error;
  };
  [[noreturn]] static void refuse(GrblError error) { throw Refusal{error}; }

  void read_word(std::string_view& line) {
    const char letter = line.front();
    if (letter < 'A' || letter > 'Z') refuse(GrblError::no_letter);
    line.remove_prefix(1);
    const auto value = take_number(line);
    if (!value) refuse(GrblError::bad_number);
    if (letter == 'G' || letter == 'M') return read_command(letter, *value);
    const auto among = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (!among("FIJKLNPRSTXYZ")) refuse(GrblError::unsupported);
    if (!values_.emplace(letter, *value).second) refuse(GrblError::repeated_word);
    if (*value < 0 && among("FNPST")) refuse(GrblError::negative);
  }

  void read_command(char letter, double number) {
    const int tenths = static_cast<int>(std::lround(std::clamp(number, -1.0, 1000.0) * 10));
    const auto group = group_of(letter, tenths);
    if (!group) refuse(GrblError::unsupported);
    const bool takes_axes =
        (*group == Group::motion && tenths != 800) ||
        (*group == Group::action && (tenths == 100 || tenths == 280 || tenths == 300 || tenths == 920));
    if (takes_axes && axes_claimed_) refuse(GrblError::axis_clash);
    axes_claimed_ = axes_claimed_ || takes_axes;
    if (!commands_.emplace(*group, tenths).second) refuse(GrblError::modal_clash);
  }

  void check_jog() const {
    for (const auto& [group, tenths] : commands_) {
      if (group != Group::units && group != Group::distance && tenths != 530) refuse(GrblError::bad_jog);
    }
    if (!values_.contains('F')) refuse(GrblError::no_feed);
  }

  std::optional<double> take(char letter) {
    const auto word = values_.extract(letter);
    return word ? std::optional(word.mapped()) : std::nullopt;
  }

  double require(char letter) {
    const auto value = take(letter);
    if (!value) refuse(GrblError::missing_value);
    return *value;
  }

  GcodeModes& modes() { return block_.after.modes; }
  double unit_mm() { return modes().units == 20 ? 25.4 : 1; }
  bool has_axes() const { return values_.contains('X') || values_.contains('Y') || values_.contains('Z'); }

  /// `point` with each axis that the line names replaced by `origin + sign * value`.
  Vec3 take_axes(Vec3 point, Vec3 origin, double sign = 1) {
    for (size_t index = 0; index < axes.size(); ++index) {
      if (const auto value = take("XYZ"[index])) point.*axes[index] = origin.*axes[index] + sign * *value * unit_mm();
    }
    return point;
  }

  Vec3 take_target() {
    return take_axes(before_.position, modes().distance == 91 ? before_.position : block_.after.work_offset());
  }

  void set_modes() {
    static const std::map<Group, int GcodeModes::*> fields{
        {Group::motion, &GcodeModes::motion},   {Group::plane, &GcodeModes::plane},
        {Group::units, &GcodeModes::units},     {Group::distance, &GcodeModes::distance},
        {Group::spindle, &GcodeModes::spindle}, {Group::coordinate_system, &GcodeModes::coordinate_system},
        {Group::coolant, &GcodeModes::coolant}};
    for (const auto& [group, tenths] : commands_) {
      if (fields.contains(group)) modes().*fields.at(group) = tenths / 10;
    }
    if (jog_) modes().motion = 1;
    if (const auto feed = take('F')) modes().feed_mm_per_min = *feed * unit_mm();
    modes().spindle_speed = take('S').value_or(modes().spindle_speed);
    modes().tool = take('T').value_or(modes().tool);
    take('N');
    block_.sets_offset = modes().coordinate_system != before_.modes.coordinate_system;
  }

  void act() {
    const int action = commands_.contains(Group::action) ? commands_.at(Group::action) : 0;
    const size_t home_slot = action < 300 ? 6 : 7;
    if (action == 40) block_.dwell = require('P');
    if (action == 100) store_offset();
    if (action == 281 || action == 301) block_.after.stored.at(home_slot) = before_.position;
    if (action == 280 || action == 300) go_to_stored(before_.stored.at(home_slot));
    if (action == 920) shift_origin();
    if (action == 921) modes().g92_offset = {};
    if (action == 100 || action == 920 || action == 921) block_.sets_offset = true;
    if (has_axes() || commands_.contains(Group::motion)) move(action == 530);
  }

  void store_offset() {
    if (!has_axes()) refuse(GrblError::no_axis);
    const double form = require('L');
    const double system = require('P');
    if (system > 6) refuse(GrblError::bad_coordinate_system);
    if (form != 2 && form != 20) refuse(GrblError::unsupported);
    Vec3& offset = block_.after.stored.at(system < 1 ? modes().coordinate_system - 54 : static_cast<int>(system) - 1);
    offset = form == 2 ? take_axes(offset, {}) : take_axes(offset, before_.position - modes().g92_offset, -1);
  }

  void shift_origin() {
    if (!has_axes()) refuse(GrblError::no_axis);
    const Vec3 system_origin = block_.after.work_offset() - modes().g92_offset;
    modes().g92_offset = take_axes(modes().g92_offset, before_.position - system_origin, -1);
  }

  /// With axis words, only those axes go to the stored position, by way of the point that the words give.
  void go_to_stored(Vec3 stored) {
    if (has_axes()) {
      for (size_t index = 0; index < axes.size(); ++index) {
        if (!values_.contains("XYZ"[index])) stored.*axes[index] = before_.position.*axes[index];
      }
      block_.targets.push_back(take_target());
    }
    block_.targets.push_back(stored);
  }

  void move(bool in_machine_coordinates) {
    const int motion = modes().motion;
    if (in_machine_coordinates && motion > 1) refuse(GrblError::g53_needs_line);
    if (motion == 80 && has_axes()) refuse(GrblError::stray_axis);
    if (motion != 0 && motion != 80 && modes().feed_mm_per_min == 0) refuse(GrblError::no_feed);
    if (motion == 2 || motion == 3) {  // Arcs are not simulated.
      const bool has_centre = values_.contains('I') || values_.contains('J') || values_.contains('R');
      refuse(has_centre ? GrblError::unsupported : GrblError::no_arc_offset);
    }
    if (!has_axes()) return;
    if (motion == 1) block_.feed_mm_per_min = modes().feed_mm_per_min;
    block_.targets.push_back(in_machine_coordinates ? take_axes(before_.position, {}) : take_target());
  }

  const GcodeState& before_;
  bool jog_;
  GcodeBlock block_;
  std::map<Group, int> commands_;
  std::map<char, double> values_;
  bool axes_claimed_ = false;
};

}  // namespace

std::optional<double> take_number(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::optional<double> digits;
  double divisor = 1;
  for (bool in_fraction = false; !text.empty(); text.remove_prefix(1)) {
    const char next = text.front();
    if (next == '.' && !in_fraction) {
      in_fraction = true;
    } else if (next >= '0' && next <= '9') {
      digits = digits.value_or(0) * 10 + (next - '0');
      if (in_fraction) divisor *= 10;
    } else {
      break;
    }
  }
  if (!digits) return std::nullopt;
  return (negative ? -*digits : *digits) / divisor;
}

GcodeBlock interpret_gcode(std::string_view line, const GcodeState& state) {
  return LineInterpreter(state, false).run(line);
}

GcodeBlock interpret_jog(std::string_view line, const GcodeState& state) {
  return LineInterpreter(state, true).run(line);
}

}  // namespace twin
