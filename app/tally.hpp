#pragma once

#include <array>
#include <string>

#include "app/commands.hpp"
#include "reports/journal.hpp"

namespace app {

/// How a run's cases ended, by their last attempts.
struct Tally {
  explicit Tally(const reports::Journal& journal);

  int64_t count(reports::Verdict verdict) const { return all[static_cast<size_t>(verdict)]; }
  ExitStatus exit_status() const;
  /// "22 passed, 1 failed, 1 error"
  std::string to_string() const;

  std::array<int64_t, 4> all{};  // By verdict.
  std::array<int64_t, 4> critical{};
  int64_t flaky = 0;
};

}  // namespace app
