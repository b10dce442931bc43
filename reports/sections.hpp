#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "reports/json.hpp"
#include "reports/outputs.hpp"

// The data of report.html's sections. Each reads the journal itself, and stays small however long the run.
namespace reports {

/// Failed, error and cut-off cases by cause, each cause with its first cases and the frame of the first.
Json failure_section(const ReportSource& source);
/// Cases that passed on a retry, or both passed and failed.
Json flaky_section(const ReportSource& source);
/// Each case's totals on each terminal model and software label.
Json coverage_section(const ReportSource& source);
/// For each case that tested a classifier, how often each label got each answer.
Json label_section(const ReportSource& source);
/// What `drive` and `search` steps found, failures first.
Json study_section(const ReportSource& source);
/// Totals for equal slices of the run.
Json trend_section(const ReportSource& source);
/// Percentiles and drift of response times, by step and terminal.
Json response_section(const ReportSource& source);
/// The `see` steps that held the gantry longest, by source line.
Json stays_section(const ReportSource& source);
/// The gantry's time by terminal and activity, and its timeline, whose chunks this writes.
Json gantry_section(const ReportSource& source);
/// Rig events, with totals and recovery times by device.
Json event_section(const ReportSource& source);

/// Which of `slices` equal parts of the run holds `time`.
inline size_t slice_of(const Overview& overview, Seconds time, size_t slices) {
  const double share = time / overview.status.rig_seconds;
  return share > 0 ? static_cast<size_t>(std::min<double>(share * slices, slices - 1)) : 0;
}

/// The entries of a map with the `most` highest scores, highest first.
template <typename Map, typename Score>
auto highest(const Map& map, size_t most, Score score) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.push_back(&entry);
  std::stable_sort(entries.begin(), entries.end(),
                   [&](auto* a, auto* b) { return score(a->second) > score(b->second); });
  entries.resize(std::min(entries.size(), most));
  return entries;
}

}  // namespace reports
