#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "common/motion.hpp"

// What GRBL 0.9 and 1.1, grblHAL and FluidNC say, one line at a time.
namespace protocols {

enum class GrblLine { ok, error, alarm, banner, status, setting, damaged, feeder_board, other };

GrblLine classify_grbl_line(std::string_view line);

/// A status report. Its lengths are in the controller's report unit.
struct GrblStatus {
  std::string state;  // With any substate, as in "Hold:0".
  std::optional<common::Vec3> machine_position;
  std::optional<common::Vec3> work_position;
  std::optional<common::Vec3> work_offset;
  bool old_format = false;  // GRBL 0.9, which never reports the offset.

  bool in(std::string_view name) const { return state.starts_with(name); }
  /// Whichever position it has: enough to tell whether the machine moves.
  std::optional<common::Vec3> any_position() const { return machine_position ? machine_position : work_position; }
};

GrblStatus parse_grbl_status(std::string_view line);

/// "Grbl 1.1h", from the banner.
std::string grbl_firmware_name(std::string_view banner);

/// The meaning of an `error` or `ALARM` line of either version, with what to do about it.
std::string explain_grbl_error(std::string_view line);
std::string explain_grbl_alarm(std::string_view line);

/// The answer to `$$`. FluidNC lacks some settings, so each has a fallback.
class GrblSettings {
 public:
  void read(std::string_view line);

  /// Unknown if the controller does not list it.
  std::optional<double> value(int number) const;
  /// Unknown if the controller does not list `$22`.
  std::optional<bool> homing_enabled() const;
  int status_mask() const;
  double mm_per_report_unit() const;
  common::MachineLimits limits() const;
  /// Positions are whole steps, reported to a few decimals, so they match a target only this closely.
  bool same_position(common::Vec3 a, common::Vec3 b) const;
  /// The longest that a homing cycle can take before the controller itself gives up.
  common::Seconds longest_homing() const;

 private:
  double positive(int number, double fallback) const;
  common::Vec3 per_axis(int first_number, common::Vec3 fallback) const;

  std::map<int, double> values_;
};

}  // namespace protocols
