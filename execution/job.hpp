#pragma once

#include "execution/run_plan.hpp"

namespace execution {

/// A failed suite teardown gets a result of its own, numbered after any case.
inline constexpr int64_t first_suite_teardown_id = int64_t{1} << 50;

/// What a lane is given to do.
struct Job {
  enum class Kind {
    run_case,
    finish_suite,  // Its `suite_teardown`.
    recover,       // Bring the terminal back to its idle screen.
    take_card_out,
  };

  Kind kind = Kind::run_case;
  int lane = 0;
  const language::Terminal* terminal = nullptr;
  const language::Suite* suite = nullptr;
  int64_t id = 0;  // Its record's.
  int attempt = 1;
  bool begins_suite = false;  // Runs `suite_setup` first.
  DeviceSet devices;          // No other job has them meanwhile.
};

struct JobResult {
  reports::Verdict verdict = reports::Verdict::passed;
  std::string message;
  bool touched = false;
  bool suite_setup_failed = false;
  int pin_attempts = 0;
  bool card_may_be_in = false;
};

}  // namespace execution
