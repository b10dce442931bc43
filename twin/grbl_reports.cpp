#include <fmt/core.h>

#include <array>
#include <cmath>

#include "twin/grbl.hpp"

namespace twin {

std::string Grbl::coordinates(Vec3 position) const {
  const bool inches = settings_.reports_inches();
  const auto number = [inches](double mm) {
    const double value = inches ? mm / 25.4 : mm;
    return fmt::format("{:.{}f}", std::abs(value) < 1e-6 ? 0 : value, inches ? 4 : 3);
  };
  return fmt::format("{},{},{}", number(position.x), number(position.y), number(position.z));
}

std::string Grbl::state_name() const {
  static constexpr std::array names{"Idle", "Run", "Jog", "Hold", "Door", "Home", "Alarm"};
  std::string name = names.at(static_cast<size_t>(state_));
  if (!dialect_.modern() || (state_ != State::hold && state_ != State::door)) return name;
  if (!steppers_.moving()) return name + ":0";
  return name + (state_ == State::hold ? ":1" : ":2");
}

std::string Grbl::modern_status() {
  const Vec3 position = steppers_.machine_position();
  std::string report = "<" + state_name();
  report +=
      settings_.reports(1) ? "|MPos:" + coordinates(position) : "|WPos:" + coordinates(position - gcode_.work_offset());
  if (settings_.reports(2)) {
    report += fmt::format("|Bf:{},{}", dialect_.planner_slots() - steppers_.queued(),
                          dialect_.receive_buffer_bytes() - session_.received.size());
  }
  const double feed = steppers_.speed_mm_per_s() * 60;
  report += settings_.reports_inches() ? fmt::format("|FS:{:.1f},0", feed / 25.4) : fmt::format("|FS:{:.0f},0", feed);

  std::string closed;
  for (size_t index = 0; index < axes.size(); ++index) {
    if (steppers_.switch_closed(axes[index])) closed += "XYZ"[index];
  }
  if (!closed.empty()) report += "|Pn:" + closed;

  // The offset and the overrides come now and then, and never in the same report.
  const bool busy = state_ != State::idle && state_ != State::alarm;
  if (session_.reports_until_offset-- == 0) {
    session_.reports_until_offset = busy ? 29 : 9;
    if (session_.reports_until_overrides == 0) session_.reports_until_overrides = 1;
    report += "|WCO:" + coordinates(gcode_.work_offset());
  }
  if (session_.reports_until_overrides-- == 0) {
    session_.reports_until_overrides = busy ? 19 : 9;
    report += "|Ov:100,100,100";
  }
  return report + ">";
}

std::string Grbl::old_status() const {
  const Vec3 position = steppers_.machine_position();
  std::string report = "<" + state_name();
  if (settings_.reports(1)) report += ",MPos:" + coordinates(position);
  if (settings_.reports(2)) report += ",WPos:" + coordinates(position - gcode_.work_offset());
  if (settings_.reports(4)) report += fmt::format(",Buf:{}", steppers_.queued());
  if (settings_.reports(8)) report += fmt::format(",RX:{}", session_.received.size());
  if (settings_.reports(16)) {
    report += fmt::format(",Lim:{:d}{:d}{:d}", steppers_.switch_closed(&Vec3::z), steppers_.switch_closed(&Vec3::y),
                          steppers_.switch_closed(&Vec3::x));
  }
  return report + ">";
}

std::string Grbl::modes_report() const {
  const GcodeModes& modes = gcode_.modes;
  const bool modern = dialect_.modern();
  const char* point = modern ? "" : ".";
  return fmt::format("[{}G{} G{} G{} G{} G{} G94 {}M{} M{} T{:.0f} F{:.0f}{} S{:.0f}{}]", modern ? "GC:" : "",
                     modes.motion, modes.coordinate_system, modes.plane, modes.units, modes.distance,
                     modern ? "" : "M0 ", modes.spindle, modes.coolant, modes.tool, modes.feed_mm_per_min, point,
                     modes.spindle_speed, point);
}

std::vector<std::string> Grbl::offsets_report() const {
  static constexpr std::array names{"G54", "G55", "G56", "G57", "G58", "G59", "G28", "G30"};
  std::vector<std::string> lines;
  for (size_t slot = 0; slot < names.size(); ++slot) {
    lines.push_back(fmt::format("[{}:{}]", names[slot], coordinates(gcode_.stored[slot])));
  }
  lines.push_back(fmt::format("[G92:{}]", coordinates(gcode_.modes.g92_offset)));
  lines.emplace_back(settings_.reports_inches() ? "[TLO:0.0000]" : "[TLO:0.000]");
  lines.push_back(fmt::format("[PRB:{}:0]", coordinates({})));
  return lines;
}

}  // namespace twin
