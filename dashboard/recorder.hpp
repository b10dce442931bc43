#pragma once

#include <condition_variable>

#include "dashboard/check_finder.hpp"
#include "dashboard/gesture.hpp"
#include "dashboard/rig_view.hpp"
#include "dashboard/suite_file.hpp"
#include "dashboard/teaching.hpp"
#include "screens/parser.hpp"

namespace dashboard {

/// The recorder's desk: takes what the page asks for, hands it to whoever works the rig, and keeps the recording.
/// Any thread may call it.
class Recorder {
 public:
  enum class Mode { recording, teaching, finished };

  /// What the person at the rig needs to know.
  struct Progress {
    bool ready = false;  // The rig is there to be worked.
    bool busy = false;
    bool clock_held = false;
    std::string doing;
    size_t pin_digits = 0;
  };

  Recorder(const SuiteFile& file, Mode mode) : file_(file), mode_(mode) {}

  Routes routes();
  RigView& view() { return view_; }
  Teaching& teaching() { return teaching_; }
  const SuiteFile& file() const { return file_; }
  Mode mode() const { return mode_; }
  void set_mode(Mode mode);
  /// `may_teach` unless its model is one of the program's own.
  void set_terminal(const language::Terminal& terminal, bool may_teach);
  /// Shows what went wrong, and drops the inputs that were meant to follow.
  void report_problem(const std::string& problem);
  /// Saves if there are steps that the file lacks. Tells whether it holds a recording. Throws language::InputError.
  bool save_changes();

  // For whoever works the rig.
  std::optional<Input> next_input() const;
  /// Takes that input off the queue, and counts as busy until the next `show`.
  void take_input();
  bool take_restart();
  /// Blocks until there is something to do, or `interrupted` holds.
  void await_work(const std::function<bool()>& interrupted);
  void show(Progress progress);
  bool pin_expected() const { return pin_expected_; }
  void expect_pin(bool expected) { pin_expected_ = expected; }
  screens::Screen parse(const cv::Mat& display, const std::string& language);

  template <class Edit>
  auto with_recording(Edit&& edit) {
    const std::lock_guard lock(mutex_);
    return edit(recording_);
  }

 private:
  language::Terminal terminal() const;
  void queue(Input input);
  void press(const Json& command);
  void touch(const Json& command);
  void run_step(const Json& command);
  void change_mode(const Json& command);
  void save(const Json& command);
  std::string fingerprint() const;
  Json to_json();

  const SuiteFile& file_;
  RigView view_{RigView::PinPads::shown};
  Teaching teaching_{view_};
  std::atomic<Mode> mode_;
  std::atomic<bool> pin_expected_ = false;
  std::mutex parsing_;
  screens::ScreenParser parser_;
  std::mutex saving_;

  mutable std::mutex mutex_;
  std::condition_variable work_;
  std::optional<language::Terminal> terminal_;
  bool may_teach_ = true;
  std::deque<Input> inputs_;
  bool restart_ = false;
  Progress progress_;
  std::string problem_;
  Recording recording_;
  std::string name_ = file_.path().stem();
  std::string saved_;  // The fingerprint of what the file holds.
};

}  // namespace dashboard
