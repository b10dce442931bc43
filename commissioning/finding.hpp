#pragma once

#include <string>

namespace commissioning {

/// One line of the doctor's report.
struct Finding {
  enum class Level { ok, warning, problem };

  Level level = Level::ok;
  std::string subject;
  std::string text;
};

}  // namespace commissioning
