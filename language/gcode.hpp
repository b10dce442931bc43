#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "language/action.hpp"

namespace language {

/// Turns a user's G-code, in rig coordinates, into moves that can be checked. The text never reaches the controller.
class GcodeReader {
 public:
  explicit GcodeReader(double safe_height) : safe_height_(safe_height) {}

  /// Both throw a Mistake. With `whole_file`, `where` follows the lines of the text.
  void read(std::string_view text, Location where, bool whole_file);
  Travel finish(const Location& where) const;

 private:
  void read_line(std::string_view line, const Location& where);
  void move(const std::array<std::optional<double>, 3>& axes, const Location& where);

  double safe_height_;
  std::optional<Travel> travel_;
  std::array<std::optional<double>, 3> position_;
  std::optional<double> feed_;
  bool rapid_ = true;
  bool relative_ = false;
};

}  // namespace language
