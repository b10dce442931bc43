#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/time.hpp"

// What the journal stores. Times are rig time. Texts arrive with secrets masked, and may hold any bytes.
namespace reports {

using common::Seconds;

enum class Verdict { passed, failed, error, skipped };

struct Picture {
  Seconds exposed = 0;
  std::string text;  // What was read in it, a line per line.
  std::string jpeg;
};

/// Text that a step leaves for the reports, such as a table. It is kept like a picture, and becomes a file in
/// evidence/.
struct Attachment {
  std::string name;  // Like a file's, and unique in its step: "points.csv".
  std::string text;
};

/// A keyword call or a built-in step. A case lists them in the order they began; `depth` gives the nesting.
struct StepRecord {
  enum class Role { step, setup, teardown };  // Setup and teardown stand at depth 0 and hold their steps.

  int depth = 0;
  Role role = Role::step;
  std::string name;
  std::string arguments;
  std::string source;  // file:line
  Seconds started = 0;
  Seconds seconds = 0;
  Verdict verdict = Verdict::passed;
  std::string message;
  std::vector<Picture> pictures;    // The last decided the step; those before show what led up to it.
  std::optional<Seconds> response;  // From the last input until the screen was first seen: an upper bound.
  Seconds watched = 0;              // How long a passing `see` kept the gantry waiting, which `stays` would free.
  std::vector<Attachment> attachments;
};

struct CaseRecord {
  int64_t id = 0;   // Its place in the run's plan; the same after a resume.
  int attempt = 1;  // A retry has the same id. The last attempt counts; a pass after a failure is flaky.
  std::string key;  // The same for every repeat of a case, in every run of the suite.
  std::string suite;
  std::string name;
  std::string description;
  std::string source;  // file:line
  std::vector<std::string> tags;
  std::string terminal;  // Empty, like the next two, if it used none.
  std::string model;
  std::string software;
  std::string node = "local";
  bool critical = true;
  Verdict verdict = Verdict::passed;
  std::string message;
  Seconds started = 0;
  Seconds seconds = 0;
  std::map<std::string, double> measurements;
  std::vector<StepRecord> steps;
};

/// A stretch of the gantry's time. Time in no span is idle.
struct GantrySpan {
  enum class Activity { travel, press, look, wait, home };  // All but `wait` count as busy.

  std::string terminal;  // Empty when the rig moves for itself.
  Activity activity = Activity::travel;
  Seconds started = 0;
  Seconds seconds = 0;
};

/// Something that happened to the rig rather than in a case.
struct RigEvent {
  enum class Kind { fault, crash, recovered, withdrawn, note };  // `crash`: a terminal needed its power cycled.

  Seconds time = 0;
  Kind kind = Kind::note;
  std::string device;  // A terminal's name, "gantry", "feeders" or "camera". Empty for the run as a whole.
  std::string message;
};

struct TerminalInfo {
  std::string name;
  std::string model;
  std::string software;
};

struct PlannedCase {
  std::string suite;
  std::string name;
};

struct RunInfo {
  std::string rig;
  bool simulated = false;
  std::optional<uint64_t> seed;
  std::optional<int64_t> started_unix_s;  // Absent on the virtual clock, so that a seed gives the same journal.
  std::string fingerprint;                // Of all that decides the plan, for refusing a resume. Opaque here.
  std::vector<TerminalInfo> terminals;
  std::vector<PlannedCase> cases;  // Each selected case once, so that reports can show what did not run.
};

/// How far the run has come. Stored again and again; the last one stands.
struct RunStatus {
  enum class State { running, finished, interrupted };  // A journal left at `running` is live or was killed.

  State state = State::running;
  Seconds rig_seconds = 0;
  std::map<std::string, int64_t> twin;  // The embedded twin's counters, by their names in summary.json.
};

}  // namespace reports
