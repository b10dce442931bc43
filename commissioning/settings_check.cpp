#include "commissioning/settings_check.hpp"

#include <fmt/core.h>

#include <array>

namespace commissioning {
namespace {

struct Axis {
  int index = 0;
  common::Range travel;
  double zero = 0;
  double homed_at = 0;
};

std::optional<std::string> travel_problem(const protocols::GrblSettings& settings, const Axis& axis) {
  const auto length = settings.value(130 + axis.index);
  if (!length) return std::nullopt;
  // GRBL's machine space is negative, unless it was built to put zero at a switch at the low end.
  const bool homes_low = (static_cast<int>(settings.value(23).value_or(0)) >> axis.index & 1) != 0;
  const bool positive = homes_low && axis.homed_at >= axis.zero;
  const common::Range machine{axis.zero - (positive ? 0 : *length), axis.zero + (positive ? *length : 0)};
  const char name = "XYZ"[axis.index];
  if (!machine.contains(axis.travel.low) || !machine.contains(axis.travel.high)) {
    return fmt::format(
        "the rig's travel in {} is {:g} to {:g}, but with ${}={:g} and the rig's 'zero' the machine covers {:g} to "
        "{:g}; "
        "correct whichever is wrong",
        name, axis.travel.low, axis.travel.high, 130 + axis.index, *length, machine.low, machine.high);
  }
  const bool meets_switch = homes_low ? axis.travel.low == machine.low : axis.travel.high == machine.high;
  if (!meets_switch || settings.value(21).value_or(0) == 0) return std::nullopt;
  return fmt::format("the rig's travel in {} ends on the limit switch; end it {:g} mm earlier", name,
                     settings.value(27).value_or(1));
}

}  // namespace

std::vector<Finding> check_settings(const protocols::GrblSettings& settings, const language::Gantry& gantry,
                                    common::Vec3 homed_at) {
  using Level = Finding::Level;
  std::vector<Finding> findings;
  const auto add_if = [&](bool found, Level level, const std::string& text) {
    if (found) findings.push_back({level, "settings", text});
  };
  if (gantry.homing) {
    for (const Axis& axis :
         {Axis{0, gantry.travel.x, gantry.zero.x, homed_at.x}, Axis{1, gantry.travel.y, gantry.zero.y, homed_at.y},
          Axis{2, gantry.travel_z, gantry.zero.z, homed_at.z}}) {
      if (const auto problem = travel_problem(settings, axis))
        findings.push_back({Level::problem, "settings", *problem});
    }
    add_if((static_cast<int>(settings.value(23).value_or(0)) & 4) != 0, Level::problem,
           "Z homes downwards, towards the terminals; move its switch to the top and take 4 off $23");
    add_if(settings.value(20) == 0.0, Level::warning, "soft limits are off; set $20=1 as a second guard");
    add_if(settings.value(21) == 0.0, Level::warning, "hard limits are off; set $21=1 as a second guard");
  }
  add_if(settings.value(1).value_or(255) != 255, Level::warning,
         "the motors let go between moves, so the tool can drift; set $1=255");
  const auto limits = settings.limits();
  const auto &rate = limits.rate_mm_per_min, &acceleration = limits.acceleration_mm_per_s2;
  add_if(
      rate != gantry.limits.rate_mm_per_min || acceleration != gantry.limits.acceleration_mm_per_s2, Level::warning,
      fmt::format(
          "for true estimates, give the rig's gantry 'rate: [{:g}, {:g}, {:g}]' and 'acceleration: [{:g}, {:g}, {:g}]'",
          rate.x, rate.y, rate.z, acceleration.x, acceleration.y, acceleration.z));
  add_if(findings.empty(), Level::ok, "they fit the rig file");
  return findings;
}

}  // namespace commissioning
