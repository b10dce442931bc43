#include "reports/overview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/text.hpp"

namespace reports {

void Tally::add(const StoredCase& stored) {
  if (!stands_for_case(stored)) return;
  first_started = std::min(first_started, stored.started);
  last_ended = std::max(last_ended, stored.started + stored.seconds);
  if (!stored.finished) {
    ++unfinished;
    return;
  }
  passed += stored.verdict == Verdict::passed;
  failed += stored.verdict == Verdict::failed;
  error += stored.verdict == Verdict::error;
  skipped += stored.verdict == Verdict::skipped;
  tolerated += stored.tolerated();
  flaky += stored.flaky();
}

Overview::Overview(const JournalReader& journal, bool live)
    : run(journal.run()), status(journal.status()), killed(!live && status.state == RunStatus::State::running) {
  for (const auto& terminal : run.terminals) terminals.try_emplace(terminal.name);
  journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (!stands_for_case(stored)) return;
    total.add(stored);
    suites[stored.suite].add(stored);
    if (!stored.terminal.empty()) terminals[stored.terminal].add(stored);
    for (const auto& tag : std::set(stored.tags.begin(), stored.tags.end())) tags[tag].add(stored);
  });
  journal.for_each_span([&](const GantrySpan& span) {
    if (span.activity != GantrySpan::Activity::wait) gantry_busy_seconds += span.seconds;
  });
}

std::string_view Overview::state() const {
  return killed ? "killed" : name_of(status.state);
}

std::string_view Overview::verdict() const {
  if (total.critical_failures() > 0) return "failed";
  if (total.error > 0) return "error";
  const bool whole = status.state == RunStatus::State::finished && total.unfinished == 0;
  return whole && total.passed + total.tolerated > 0 ? "passed" : "incomplete";
}

std::string Overview::title() const {
  constexpr size_t most_named = 3;
  std::set<std::string> names;
  for (const auto& planned : run.cases) names.insert(planned.suite);
  for (const auto& suite : suites) names.insert(suite.first);
  if (names.empty() || names.size() > most_named) return fmt::format("{} suites", names.size());
  return common::join({names.begin(), names.end()});
}

std::vector<std::string> Overview::notices() const {
  std::vector<std::string> notices;
  if (run.simulated) notices.emplace_back("Simulated run: these results come from the twin, not from real hardware.");
  if (status.state == RunStatus::State::interrupted) {
    notices.emplace_back("The run was interrupted, so cases may be missing. Continue it with --resume.");
  } else if (killed) {
    notices.emplace_back("The run was killed before it could end, so cases may be missing. Continue it with --resume.");
  } else if (status.state == RunStatus::State::running) {
    notices.emplace_back("The run was still running when this was written, so cases may be missing.");
  }
  return notices;
}

std::string Overview::unfinished_message(const StoredCase& stored) const {
  if (state() == "running") return "Not finished: it was still running.";
  return stored.touched ? "Not finished: the run was cut off after this case began to act, so its outcome is unknown."
                        : "Not finished: the run was cut off before this case pressed, fed or sent anything.";
}

}  // namespace reports
