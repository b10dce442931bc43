#pragma once

#include "dashboard/written_step.hpp"
#include "reports/json.hpp"

namespace dashboard {

struct SuiteHead {
  std::string name;
  std::string rig;
  Node terminals;
};

/// What was done to a terminal, and between those steps the checks that are on offer.
class Recording {
 public:
  /// Characters in a row merge into one `type`. Typed while a card is presented, `pin` becomes `enter_pin`.
  /// Unless the user has decided, the screen on which a step was made is checked before it, so that a replay waits too.
  void add_input(WrittenStep step, const std::string& pin = "");
  /// Whether `add_input` would merge this step into the last.
  bool continues_typing(const WrittenStep& step) const;
  /// The checks for one new screen.
  void offer(std::vector<WrittenStep> checks);

  /// Takes or leaves a check, or strikes out an input. Throws a Refusal if there is none with this id.
  void choose(int64_t id, bool chosen);

  bool empty() const { return steps().empty(); }
  /// Those that the suite will have.
  std::vector<WrittenStep> steps() const;
  std::string to_suite(const SuiteHead& head) const;
  reports::Json to_json() const;
  /// Throws a Refusal.
  std::string image(const std::string& name) const;

 private:
  struct Line {
    int64_t id = 0;
    WrittenStep step;
    int64_t screen = 0;  // 0 for an input.
    bool chosen = false;
    bool decided = false;  // By the user.
  };

  size_t after_last_input() const;
  void check_last_screen();
  bool card_presented() const;

  std::vector<Line> lines_;
  int64_t ids_ = 0;
  int64_t screens_ = 0;
};

}  // namespace dashboard
