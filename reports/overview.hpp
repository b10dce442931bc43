#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/journal_reader.hpp"

namespace reports {

/// Counts of cases by their last attempts.
struct Tally {
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t error = 0;
  int64_t skipped = 0;
  int64_t tolerated = 0;   // Of the failed, those that are not critical.
  int64_t flaky = 0;       // Of the passed, those that needed a retry.
  int64_t unfinished = 0;  // Begun, with no result of any attempt.
  Seconds first_started = common::never;
  Seconds last_ended = 0;

  void add(const StoredCase& stored);
  int64_t finished() const { return passed + failed + error + skipped; }
  int64_t listed() const { return finished() + unfinished; }
  int64_t critical_failures() const { return failed - tolerated; }
  Seconds started() const { return std::min(first_started, last_ended); }
  Seconds seconds() const { return last_ended - started(); }
};

/// Whether an attempt is the one that stands for its case in totals and in the XML files.
inline bool stands_for_case(const StoredCase& stored) {
  return stored.counts() || (stored.cut_off() && stored.attempt == 1);
}

/// What every report says about the run as a whole.
struct Overview {
  /// `live`: a process is writing the journal.
  Overview(const JournalReader& journal, bool live);

  /// "finished", "interrupted", "running" or "killed".
  std::string_view state() const;
  /// "failed", "error", "incomplete" or "passed": the first that applies.
  std::string_view verdict() const;
  /// The suites' names, for a heading.
  std::string title() const;
  /// What a reader must be told before trusting the results.
  std::vector<std::string> notices() const;
  /// Why a case has no result.
  std::string unfinished_message(const StoredCase& stored) const;
  /// The three ways of totalling, by name.
  std::map<std::string, const std::map<std::string, Tally>*> groupings() const {
    return {{"suites", &suites}, {"tags", &tags}, {"terminals", &terminals}};
  }

  RunInfo run;
  RunStatus status;
  bool killed;
  Seconds gantry_busy_seconds = 0;
  Tally total;
  std::map<std::string, Tally> suites;
  std::map<std::string, Tally> tags;
  std::map<std::string, Tally> terminals;
};

}  // namespace reports
