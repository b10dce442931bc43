#pragma once

#include "execution/run_plan.hpp"
#include "twin/twin.hpp"
#include "vision/screen_reader.hpp"

/// The published method, on the twin: one case at a time; for each key cross at the safe height, descend and rise;
/// confirm each move by polling every 200 ms; read the screen in a loop with the gantry parked.
/// It gets the product's own reader and the same 100 ms for a reading, so that only the use of the gantry differs.
class Baseline {
 public:
  Baseline(const execution::RunPlan& plan, uint64_t seed);

  /// Returns the rig time that it took. Throws if a step does not pass.
  common::Seconds run_case(const execution::PlannedCase& planned, const language::Terminal& terminal);
  common::Seconds now() const { return now_; }
  twin::Counters counters() const { return twin_.counters(); }

 private:
  void pass(common::Seconds duration);
  std::string await(std::string& received, std::string_view text);
  bool reports_position(common::Vec3 machine);
  void move(common::Vec3 to, int feed_mm_per_min);
  void press(const language::Terminal& terminal, const language::Key& key);
  std::vector<std::string> see(const language::Terminal& terminal, const language::Look& look);

  const execution::RunPlan& plan_;
  twin::Twin twin_;
  vision::ScreenReader reader_;
  std::string from_gantry_;
  std::string from_feeders_;
  common::Vec3 position_;
  common::Seconds now_ = 0;
};
