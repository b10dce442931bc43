#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "twin/board.hpp"
#include "twin/gcode.hpp"
#include "twin/grbl_dialect.hpp"
#include "twin/grbl_settings.hpp"
#include "twin/steppers.hpp"

namespace twin {

struct GrblSetup {
  GrblVersion version = GrblVersion::v1_1h;
  std::map<int, double> settings;  // Those that differ from the ShapeOko 2 build.
  Mechanics mechanics;
  Seconds bootloader = 0;     // From a hardware reset until GRBL starts.
  bool blank_eeprom = false;  // At the first boot.
};

/// GRBL as its serial port shows it, powered on at time zero.
///
/// The firmware is one loop that blocks, in a dwell or on a full planner, while interrupts go on receiving and
/// stepping. Here the rest of what that loop is doing is a script of steps, each of which may wait for something.
class Grbl : public Board {
 public:
  explicit Grbl(
      const GrblSetup& setup, Steppers::Observer observer = [](const Stroke&) {});
  Grbl(const Grbl&) = delete;
  Grbl& operator=(const Grbl&) = delete;

  void hardware_reset() override;
  Seconds next_event() const override;
  void advance_to(Seconds now) override;

  /// What a closing limit switch does when hard limits are on, and so does noise on its wire.
  void trip_hard_limit();

  /// Where the tool truly is, in rig coordinates.
  Vec3 tool() const { return steppers_.tool(); }

 private:
  enum class State { idle, run, jog, hold, door, home, alarm };
  enum class Wait { nothing, planner_slot, empty_planner, standstill, reset };
  struct Step {
    std::function<void()> action;
    Wait wait = Wait::nothing;
  };
  struct Requests {
    bool status = false;
    bool hold = false;
    bool resume = false;
    bool door = false;
    bool cancel_jog = false;
  };
  /// What any reset clears.
  struct Session {
    std::deque<char> received;
    std::string line;
    unsigned char comment_end = 0;  // Inside a comment, the character that ends it.
    bool line_too_long = false;
    std::optional<GrblError> reply;  // Owed for the line being carried out.
    Requests requests;
    bool cancelling_jog = false;
    bool ignores_requests = false;
    bool ignores_reset = false;
    Seconds restart_delay = 0;
    Seconds reporting_until = 0;  // Meanwhile another `?` is lost.
    int reports_until_offset = 0;
    int reports_until_overrides = 0;
  };

  // grbl.cpp: interrupts, the main loop, resets and alarms.
  Seconds next_inner_event() const;
  Seconds next_switch_event() const;
  void on_byte(char byte);
  void work();
  void serve_requests();
  bool wait_is_over(Wait wait);
  bool read_line();
  void start_cycle();
  void stop_everything();
  void soft_reset();
  void boot();
  void restart();
  void raise_alarm(GrblAlarm alarm, Seconds delay);
  void do_next(std::vector<Step> steps);
  void stay_busy(Seconds duration) { busy_until_ = now_ + duration; }
  Step pause(Seconds duration);
  void say(const std::string& line) { to_host_.send(line + "\r\n", now_); }
  void say_all(const std::vector<std::string>& lines);

  // grbl_commands.cpp: what lines do.
  GrblError execute(std::string_view line);
  GrblError execute_system(std::string_view command);
  GrblError store_setting(std::string_view assignment);
  GrblError jog(std::string_view line);
  GrblError carry_out(const GcodeBlock& block);
  void dwell(Seconds duration);
  void write_eeprom(Seconds duration);
  bool beyond_soft_limits(Vec3 target) const;
  void move_to(Vec3 target, double feed_mm_per_min);
  GrblError home();
  void seek_switches(Vec3 selected, double feed_mm_per_min, double reach_mm);
  void move_for_homing(Vec3 selected, double distance_mm, double feed_mm_per_min);

  // grbl_reports.cpp: what it says about itself.
  std::string coordinates(Vec3 position) const;
  std::string state_name() const;
  std::string modern_status();
  std::string old_status() const;
  std::string modes_report() const;
  std::vector<std::string> offsets_report() const;

  GrblDialect dialect_;
  GrblSettings settings_;
  Steppers steppers_;
  Seconds bootloader_;
  bool blank_eeprom_;
  GcodeState gcode_;
  State state_ = State::idle;
  Session session_;
  std::deque<Step> script_;
  Seconds busy_until_ = 0;  // The main loop serves nothing before this.
  Seconds deaf_until_ = 0;  // Interrupts are off, and bytes are lost.
};

}  // namespace twin
