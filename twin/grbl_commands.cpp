#include <algorithm>
#include <cmath>

#include "twin/grbl.hpp"

namespace twin {

GrblError Grbl::execute(std::string_view line) {
  if (line.empty()) return GrblError::none;
  if (line.starts_with('$')) return execute_system(line.substr(1));
  if (state_ == State::alarm || state_ == State::jog) return GrblError::locked;
  return carry_out(interpret_gcode(line, gcode_));
}

GrblError Grbl::execute_system(std::string_view command) {
  if (command.starts_with("J=") && dialect_.modern()) return jog(command.substr(2));
  if (command.empty()) {
    say_all(dialect_.help());
  } else if (command == "G") {
    say(modes_report());
  } else if (command == "X") {
    if (state_ != State::alarm) return GrblError::none;
    say(dialect_.message("Caution: Unlocked"));
    state_ = State::idle;
  } else if (state_ != State::idle && state_ != State::alarm) {
    return GrblError::not_idle;
  } else if (command == "$") {
    say_all(settings_.listing());
  } else if (command == "#") {
    say_all(offsets_report());
  } else if (command == "I") {
    say_all(dialect_.build_info());
  } else if (command == "N") {
    say_all({"$N0=", "$N1="});
  } else {
    return command == "H" ? home() : store_setting(command);
  }
  return GrblError::none;
}

GrblError Grbl::store_setting(std::string_view assignment) {
  const auto written_number = take_number(assignment);
  if (!written_number) return GrblError::bad_number;
  if (!assignment.starts_with('=')) return GrblError::bad_statement;
  assignment.remove_prefix(1);
  const auto value = take_number(assignment);
  if (!value) return GrblError::bad_number;
  if (!assignment.empty() || *written_number < 0 || *written_number > 255) return GrblError::bad_statement;

  const int number = static_cast<int>(*written_number);
  const double before = settings_.get(number);
  const GrblError error = settings_.set(number, *value);
  steppers_.tune(settings_.tuning());
  if (number == 13) session_.reports_until_offset = 0;
  write_eeprom(eeprom_write_time(before, settings_.get(number)));
  return error;
}

void Grbl::write_eeprom(Seconds duration) {
  stay_busy(duration);
  deaf_until_ = busy_until_;
}

GrblError Grbl::jog(std::string_view line) {
  if (state_ != State::idle && state_ != State::jog) return GrblError::not_idle;
  const GcodeBlock block = interpret_jog(line, gcode_);
  if (block.error != GrblError::none || block.targets.empty()) return block.error;
  if (beyond_soft_limits(block.after.position)) return GrblError::jog_out_of_range;
  gcode_ = block.after;
  do_next({{[this, feed = block.feed_mm_per_min] {
              steppers_.queue(gcode_.position, feed);
              state_ = State::jog;
              start_cycle();
            },
            Wait::planner_slot}});
  return GrblError::none;
}

GrblError Grbl::carry_out(const GcodeBlock& block) {
  if (block.error != GrblError::none) return block.error;
  Seconds writing = 0;
  for (size_t slot = 0; slot < gcode_.stored.size(); ++slot) {
    for (const auto axis : axes)
      writing += eeprom_write_time(gcode_.stored[slot].*axis, block.after.stored[slot].*axis);
  }

  std::vector<Step> steps;
  if (block.dwell) steps.push_back({[this, duration = *block.dwell] { dwell(duration); }, Wait::empty_planner});
  steps.push_back({[this, after = block.after, sets_offset = block.sets_offset, writing] {
                     gcode_ = after;
                     if (sets_offset) session_.reports_until_offset = 0;
                     write_eeprom(writing);
                   },
                   block.sets_offset || writing > 0 ? Wait::empty_planner : Wait::nothing});
  for (const Vec3 target : block.targets) {
    steps.push_back({[this, target, feed = block.feed_mm_per_min] { move_to(target, feed); }});
  }
  do_next(steps);
  return GrblError::none;
}

/// A dwell passes in slices, between which real-time requests are served. 1.1h has only whole slices.
void Grbl::dwell(Seconds duration) {
  constexpr Seconds slice = 0.05;
  session_.restart_delay = dialect_.modern() && duration > slice ? slice : 0;  // It heeds a reset one slice late.
  if (duration < 1e-6) return;
  stay_busy(dialect_.modern() ? slice : std::min(slice, duration));
  do_next({{[this, rest = duration - slice] { dwell(rest); }}});
}

bool Grbl::beyond_soft_limits(Vec3 target) const {
  const Box allowed{settings_.travel_mm() * -1, {}};
  return settings_.soft_limits() && (allowed.nearest_to(target) - target).length() > 1e-6;
}

void Grbl::move_to(Vec3 target, double feed_mm_per_min) {
  if (!beyond_soft_limits(target)) {
    return do_next({{[=, this] { steppers_.queue(target, feed_mm_per_min); }, Wait::planner_slot}});
  }
  const Seconds delay = steppers_.moving() && dialect_.modern() ? settings_.idle_delay() : 0;
  steppers_.hold();
  do_next({{[this, delay] {
              raise_alarm(GrblAlarm::soft_limit, delay);
              session_.restart_delay = delay;
            },
            Wait::standstill}});
}

/// Z, then X and Y together: find the switches fast, back off, find them slowly, back off.
GrblError Grbl::home() {
  if (!settings_.homing()) return GrblError::setting_disabled;
  state_ = State::home;
  session_.ignores_requests = true;
  const double seek = settings_.homing_seek_mm_per_min();
  const double pull_off = settings_.pull_off_mm();
  const Vec3 travel = settings_.travel_mm();
  const Step debounce{[this] { stay_busy(settings_.homing_debounce()); }, Wait::standstill};

  std::vector<Step> steps;
  for (const Vec3 selected : {Vec3{0, 0, 1}, Vec3{1, 1, 0}}) {
    const double reach = 1.5 * (selected.z > 0 ? travel.z : std::max(travel.x, travel.y));
    const Step find{[=, this] { seek_switches(selected, seek, reach); }};
    const Step locate{[=, this] { seek_switches(selected, settings_.homing_feed_mm_per_min(), 5 * pull_off); }};
    const Step back_off{[=, this] { move_for_homing(selected, -pull_off, seek); }};
    steps.insert(steps.end(), {find, debounce, back_off, debounce, locate, debounce, back_off, debounce});
  }
  steps.push_back({[this, pull_off] {
    steppers_.rename_position(Vec3{1, 1, 1} * -pull_off);
    gcode_.position = steppers_.machine_position();
    session_.ignores_requests = false;
    session_.requests = {.status = session_.requests.status};
  }});
  steps.push_back({[this] { state_ = State::idle; }});
  do_next(steps);
  return GrblError::none;
}

/// Drives the selected axes until each has closed its switch.
void Grbl::seek_switches(Vec3 selected, double feed_mm_per_min, double reach_mm) {
  const auto still_open = [this](Vec3 open) {
    for (const auto axis : axes) {
      if (steppers_.switch_closed(axis)) open.*axis = 0;
    }
    return open;
  };
  const Vec3 open = still_open(selected);
  if (open == Vec3{}) return;
  move_for_homing(open, reach_mm, feed_mm_per_min);
  do_next({{[=, this] {
              if (still_open(open) == open) return raise_alarm(GrblAlarm::no_switch, 0);
              seek_switches(open, feed_mm_per_min, reach_mm);
            },
            Wait::standstill}});
}

void Grbl::move_for_homing(Vec3 selected, double distance_mm, double feed_mm_per_min) {
  steppers_.queue(steppers_.machine_position() + selected * distance_mm, feed_mm_per_min * selected.length());
  steppers_.start();
}

}  // namespace twin
