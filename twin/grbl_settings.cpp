#include "twin/grbl_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace twin {
namespace {

enum class Stored { whole, flag, mask, real };

struct SettingKind {
  Stored stored;
  double initial;
  std::string_view description;  // As 0.9j prints it. Empty for a setting that it lacks.
};

const std::map<int, SettingKind>& setting_kinds() {
  using enum Stored;
  static const std::map<int, SettingKind> kinds{
      {0, {whole, 10, "step pulse, usec"}},
      {1, {whole, 255, "step idle delay, msec"}},
      {2, {mask, 0, "step port invert mask"}},
      {3, {mask, 5, "dir port invert mask"}},
      {4, {flag, 0, "step enable invert, bool"}},
      {5, {flag, 0, "limit pins invert, bool"}},
      {6, {flag, 0, "probe pin invert, bool"}},
      {10, {mask, 1, "status report mask"}},
      {11, {real, 0.02, "junction deviation, mm"}},
      {12, {real, 0.002, "arc tolerance, mm"}},
      {13, {flag, 0, "report inches, bool"}},
      {20, {flag, 0, "soft limits, bool"}},
      {21, {flag, 0, "hard limits, bool"}},
      {22, {flag, 0, "homing cycle, bool"}},
      {23, {mask, 0, "homing dir invert mask"}},
      {24, {real, 25, "homing feed, mm/min"}},
      {25, {real, 250, "homing seek, mm/min"}},
      {26, {whole, 250, "homing debounce, msec"}},
      {27, {real, 1, "homing pull-off, mm"}},
      {30, {whole, 10000, ""}},
      {31, {whole, 0, ""}},
      {32, {flag, 0, ""}},
      {100, {real, 40, "x, step/mm"}},
      {101, {real, 40, "y, step/mm"}},
      {102, {real, 320, "z, step/mm"}},
      {110, {real, 5000, "x max rate, mm/min"}},
      {111, {real, 5000, "y max rate, mm/min"}},
      {112, {real, 500, "z max rate, mm/min"}},
      {120, {real, 250, "x accel, mm/sec^2"}},
      {121, {real, 250, "y accel, mm/sec^2"}},
      {122, {real, 50, "z accel, mm/sec^2"}},
      {130, {real, 290, "x max travel, mm"}},
      {131, {real, 290, "y max travel, mm"}},
      {132, {real, 100, "z max travel, mm"}},
  };
  return kinds;
}

}  // namespace

GrblSettings::GrblSettings(GrblDialect dialect) : dialect_(dialect) {
  for (const auto& [number, kind] : setting_kinds()) {
    if (dialect_.modern() || !kind.description.empty()) values_[number] = kind.initial;
  }
  if (!dialect_.modern()) values_[10] = 3;
}

GrblError GrblSettings::set(int number, double value) {
  if (!values_.contains(number)) return GrblError::bad_statement;
  if (value < 0) return GrblError::negative;
  if (number == 0 && value < 3) return GrblError::short_pulse;
  if (number == 20 && value >= 1 && !homing()) return GrblError::homing_off;
  // Real GRBL stores a zero step size, rate or acceleration, and then divides by it.
  if (number >= 100 && number < 130 && value < 0.001) return GrblError::negative;
  switch (setting_kinds().at(number).stored) {
    case Stored::flag:
      value = value >= 1 ? 1 : 0;
      break;
    case Stored::mask:
      value = std::fmod(std::floor(value), 256);
      break;
    case Stored::whole:
      value = std::floor(value);
      break;
    case Stored::real:
      break;
  }
  values_[number] = value;
  if (!homing()) values_[20] = 0;
  return GrblError::none;
}

std::vector<std::string> GrblSettings::listing() const {
  std::vector<std::string> lines;
  for (const auto& [number, value] : values_) {
    const SettingKind& kind = setting_kinds().at(number);
    std::string line = fmt::format("${}={:.{}f}", number, value, kind.stored == Stored::real ? 3 : 0);
    if (!dialect_.modern()) {
      const std::string bits = kind.stored == Stored::mask ? fmt::format(":{:08b}", static_cast<int>(value)) : "";
      line += fmt::format(" ({}{})", kind.description, bits);
    }
    lines.push_back(line);
  }
  return lines;
}

Seconds eeprom_write_time(double before, double after) {
  const auto bits = [](double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); };
  Seconds time = 0;
  for (uint32_t changed = bits(before) ^ bits(after); changed != 0; changed >>= 8) {
    if ((changed & 0xff) != 0) time += 0.0034;
  }
  return time;
}

}  // namespace twin
