#pragma once

#include <map>
#include <string>
#include <vector>

#include "twin/grbl_dialect.hpp"
#include "twin/steppers.hpp"

namespace twin {

/// The numbered settings that `$$` lists. They start as in GRBL's ShapeOko 2 build.
class GrblSettings {
 public:
  explicit GrblSettings(GrblDialect dialect);

  GrblError set(int number, double value);
  double get(int number) const { return values_.contains(number) ? values_.at(number) : 0; }
  std::vector<std::string> listing() const;

  Seconds idle_delay() const { return get(1) / 1000; }
  bool reports(int status_bit) const { return (static_cast<int>(get(10)) & status_bit) != 0; }
  bool reports_inches() const { return get(13) != 0; }
  bool soft_limits() const { return get(20) != 0; }
  bool hard_limits() const { return get(21) != 0; }
  bool homing() const { return get(22) != 0; }
  double homing_feed_mm_per_min() const { return get(24); }
  double homing_seek_mm_per_min() const { return get(25); }
  Seconds homing_debounce() const { return get(26) / 1000; }
  double pull_off_mm() const { return get(27); }
  Vec3 travel_mm() const { return per_axis(130); }
  Steppers::Tuning tuning() const { return {per_axis(100), {per_axis(110), per_axis(120), get(11)}}; }

 private:
  Vec3 per_axis(int first) const { return {get(first), get(first + 1), get(first + 2)}; }

  GrblDialect dialect_;
  std::map<int, double> values_;
};

/// How long the EEPROM takes to replace one stored number by another. It skips the bytes that stay the same.
Seconds eeprom_write_time(double before, double after);

}  // namespace twin
