#pragma once

#include "execution/prompt_clock.hpp"
#include "execution/station.hpp"

namespace execution {

/// One lane's use of the gantry: whether it holds it, and where the time goes while it does.
class GantryLease {
 public:
  GantryLease(Station& station, const language::Terminal* terminal, PromptClock& prompt)
      : station_(station), terminal_(terminal), prompt_(prompt) {}

  bool held() const { return held_; }
  /// The carriage camera stands over the display.
  bool at_viewpoint() const { return held_ && at_viewpoint_; }
  Seconds arrived() const { return arrived_; }

  Task<bool> acquire(planning::Turn turn);
  void release();
  Task<Arrival> move(planning::GantryJob job);
  Task<> go_to_viewpoint();
  /// Books the time from `began` until now as settling and exposing.
  void note_look(Seconds began);

 private:
  void book_wait(Seconds until);

  Station& station_;
  const language::Terminal* terminal_;
  PromptClock& prompt_;
  bool held_ = false;
  bool at_viewpoint_ = false;
  Seconds arrived_ = 0;
  Seconds booked_until_ = 0;
};

}  // namespace execution
