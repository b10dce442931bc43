#pragma once

#include "execution/control_steps.hpp"
#include "execution/device_steps.hpp"
#include "execution/lane.hpp"
#include "execution/screen_wait.hpp"

namespace execution {

/// Carries out steps on a lane, and records them.
class StepRunner {
 public:
  struct Outcome {
    reports::Verdict verdict = reports::Verdict::passed;
    std::string message;
    bool interrupted = false;
  };

  /// With `case_id`, the journal is told before the first thing that cannot be taken back.
  StepRunner(Lane& lane, std::optional<int64_t> case_id)
      : lane_(lane), case_id_(case_id), devices_(lane), controllers_(lane, devices_, case_id) {}

  /// Runs until the end or the first step that does not pass. The gantry may still be held afterwards.
  /// Titled sections are recorded with `role`.
  Task<Outcome> run(std::vector<language::Interpreter::Section> sections,
                    reports::StepRecord::Role role = reports::StepRecord::Role::setup);

  bool touched() const { return touched_; }
  std::map<std::string, double> measurements() const;
  /// With secrets masked.
  std::vector<reports::StepRecord> take_records();

 private:
  Task<> run_events();
  Task<> act(language::Action action, reports::StepRecord& record);
  Task<> use_device(const language::DeviceStep& step, bool holding, reports::StepRecord& record);
  Task<> prepare(Lookahead& coming);
  Task<> take_turn(Lookahead& coming);
  Task<> press(Lookahead& coming);
  Task<> touch(Lookahead& coming, PinGuard pins_before);
  void hide_secret_pad(const Sighting& pad);
  Task<> feed(language::Feed feed);
  Task<> power(language::Power power);
  Task<> wait(Seconds duration, Lookahead& coming);
  Task<> mark_touched();
  void refuse_if_prompt_expired() const;
  void note_input(const std::string& name, Seconds time);
  void open_record(const language::Interpreter::Event& event);
  void close_record(reports::Verdict verdict, const std::string& message);

  Lane& lane_;
  std::optional<int64_t> case_id_;
  DeviceSteps devices_;
  ControlSteps controllers_;
  bool touched_ = false;
  std::vector<reports::StepRecord> records_;
  std::vector<size_t> open_;  // The records of the steps under way, outermost first.
  reports::StepRecord::Role section_role_ = reports::StepRecord::Role::setup;
  language::Action previous_;
  bool in_together_ = false;
  size_t presses_in_stream_ = 0;  // Steps whose keys go out together with the current one's.
  size_t presses_done_ahead_ = 0;
};

}  // namespace execution
