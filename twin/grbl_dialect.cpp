#include "twin/grbl_dialect.hpp"

#include <fmt/core.h>

#include <map>

namespace twin {

std::string GrblDialect::banner() const {
  return fmt::format("Grbl {} ['$' for help]", modern() ? "1.1h" : "0.9j");
}

std::string GrblDialect::reply(GrblError error) const {
  using enum GrblError;
  static const std::map<GrblError, std::string_view> wordings{
      {no_letter, "Expected command letter"},
      {bad_number, "Bad number format"},
      {bad_statement, "Invalid statement"},
      {negative, "Value < 0"},
      {setting_disabled, "Setting disabled"},
      {short_pulse, "Value < 3 usec"},
      {blank_eeprom, "EEPROM read fail. Using defaults"},
      {not_idle, "Not idle"},
      {locked, "Alarm lock"},
      {homing_off, "Homing not enabled"},
      {too_long, "Line overflow"},
      {unsupported, "Unsupported command"},
      {modal_clash, "Modal group violation"},
      {no_feed, "Undefined feed rate"},
  };
  if (error == none) return "ok";
  if (modern()) return fmt::format("error:{}", static_cast<int>(error));
  if (wordings.contains(error)) return fmt::format("error: {}", wordings.at(error));
  return fmt::format("error: Invalid gcode ID:{}", static_cast<int>(error));
}

std::string GrblDialect::alarm(GrblAlarm alarm) const {
  if (modern()) return fmt::format("ALARM:{}", static_cast<int>(alarm));
  if (alarm == GrblAlarm::hard_limit) return "ALARM: Hard limit";
  if (alarm == GrblAlarm::soft_limit) return "ALARM: Soft limit";
  return alarm == GrblAlarm::reset_in_motion ? "ALARM: Abort during cycle" : "ALARM: Homing fail";
}

std::string GrblDialect::message(std::string_view text) const {
  return fmt::format("[{}{}]", modern() ? "MSG:" : "", text);
}

std::vector<std::string> GrblDialect::help() const {
  if (modern()) return {"[HLP:$$ $# $G $I $N $x=val $Nx=line $J=line $SLP $C $X $H ~ ! ? ctrl-x]"};
  return {"$$ (view Grbl settings)",
          "$# (view # parameters)",
          "$G (view parser state)",
          "$I (view build info)",
          "$N (view startup blocks)",
          "$x=value (save Grbl setting)",
          "$Nx=line (save startup block)",
          "$C (check gcode mode)",
          "$X (kill alarm lock)",
          "$H (run homing cycle)",
          "~ (cycle start)",
          "! (feed hold)",
          "? (current status)",
          "ctrl-x (reset Grbl)"};
}

std::vector<std::string> GrblDialect::build_info() const {
  if (modern()) return {"[VER:1.1h.20190830:]", "[OPT:V,15,128]"};
  return {"[0.9j.20160726:]"};
}

}  // namespace twin
