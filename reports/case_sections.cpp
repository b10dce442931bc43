#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "reports/markup.hpp"
#include "reports/page.hpp"
#include "reports/sections.hpp"
#include "reports/statistics.hpp"

namespace reports {
namespace {

struct Cause {
  int64_t count = 0;
  int severity = 0;
  std::map<std::string, int64_t> terminals;
  Json first_step;
  Json cases;
};

int severity_of(const StoredCase& stored) {
  if (!stored.finished) return 1;
  if (stored.tolerated()) return 0;
  return stored.verdict == Verdict::failed ? 3 : 2;
}

/// The innermost step of a case's first failure, with the last frame taken by then.
Json failing_step(const JournalReader& journal, const StoredCase& stored) {
  auto found = Json::object();
  FirstFailure failure;
  journal.for_each_step(stored, [&](const StoredStep& step) {
    if (failure.leads_through(step)) {
      found["name"] = shown(step.name);
      found["arguments"] = shown(step.arguments);
      found["source"] = shown(step.source);
    }
    if (!failure.lies_before(step) && !step.frames.empty()) found["frame"] = page_frame(step.frames.back());
  });
  return found;
}

struct TrackRecord {
  int64_t passes = 0;
  int64_t failures = 0;
  int64_t retried_passes = 0;
  int64_t first_upset = 0;

  int64_t upsets() const { return failures + retried_passes; }
  bool flaky() const { return retried_passes > 0 || (passes > 0 && failures > 0); }
};

using CoverageColumn = std::pair<std::string, std::string>;  // Model and software; both empty for no terminal.

struct CoverageRow {
  struct Cell {
    const CoverageColumn* column;
    int64_t example;  // The first case that went wrong, or else the first.
    Tally tally;
  };

  int64_t order = 0;
  std::vector<Cell> cells;

  void add(const CoverageColumn* column, const StoredCase& stored) {
    auto found = std::find_if(cells.begin(), cells.end(), [&](const Cell& each) { return each.column == column; });
    if (found == cells.end()) found = cells.insert(found, {column, stored.id});
    if (went_wrong(stored.verdict) && found->tally.failed + found->tally.error == 0) found->example = stored.id;
    found->tally.add(stored);
  }

  Json cell(const CoverageColumn* column) const {
    for (const auto& each : cells) {
      if (each.column == column) return {{"id", each.example}, {"tally", each.tally}};
    }
    return nullptr;
  }

  /// It never ran, or did not always pass.
  bool notable() const {
    const auto all_passed = [](const Cell& each) { return each.tally.passed == each.tally.listed(); };
    return cells.empty() || !std::all_of(cells.begin(), cells.end(), all_passed);
  }
};

}  // namespace

Json failure_section(const ReportSource& source) {
  constexpr size_t most_causes = 500;
  constexpr size_t most_cases_listed = 10;
  std::map<std::pair<int, std::string>, Cause> causes;
  int64_t left_out = 0;
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (!stored.cut_off() && !(stored.counts() && went_wrong(stored.verdict))) return;
    auto row = page_case(source.overview, stored);
    const std::pair key{severity_of(stored), without_numbers(row["message"].get<std::string>())};
    if (causes.size() == most_causes && !causes.contains(key)) {
      ++left_out;
      return;
    }
    auto& cause = causes[key];
    if (cause.count++ == 0) cause.first_step = failing_step(source.journal, stored);
    cause.severity = key.first;
    if (!stored.terminal.empty()) ++cause.terminals[shown(stored.terminal)];
    if (cause.cases.size() < most_cases_listed) cause.cases.push_back(std::move(row));
  });
  auto listed = Json::array();
  for (const auto* entry :
       highest(causes, most_causes, [](const Cause& c) { return std::pair(c.severity, c.count); })) {
    const auto& cause = entry->second;
    listed.push_back(
        {{"count", cause.count}, {"terminals", cause.terminals}, {"step", cause.first_step}, {"cases", cause.cases}});
  }
  return {{"causes", listed}, {"left_out", left_out}};
}

Json flaky_section(const ReportSource& source) {
  constexpr size_t most_listed = 200;
  // By terminal too: to fail always on one and pass always on another is not to be flaky.
  std::map<std::array<std::string, 3>, TrackRecord> records;
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (!stored.counts() || (stored.verdict != Verdict::passed && stored.verdict != Verdict::failed)) return;
    auto& record = records[{stored.key, stored.name, stored.terminal}];
    if (record.upsets() == 0) record.first_upset = stored.id;
    ++(stored.flaky() ? record.retried_passes : stored.verdict == Verdict::passed ? record.passes : record.failures);
  });
  std::erase_if(records, [](const auto& entry) { return !entry.second.flaky(); });
  auto listed = Json::array();
  for (const auto* entry : highest(records, most_listed, [](const TrackRecord& record) { return record.upsets(); })) {
    const auto& [identity, record] = *entry;
    listed.push_back({{"name", shown(identity[1])},
                      {"terminal", shown(identity[2])},
                      {"id", record.first_upset},
                      {"passes", record.passes},
                      {"failures", record.failures},
                      {"retried", record.retried_passes}});
  }
  return {{"cases", listed}, {"left_out", records.size() - listed.size()}};
}

Json coverage_section(const ReportSource& source) {
  constexpr size_t most_rows = 500;
  std::set<CoverageColumn> columns;
  std::map<std::pair<std::string, std::string>, CoverageRow> rows;
  const auto row_of = [&](const auto& named) -> CoverageRow& {
    return rows.try_emplace({named.suite, named.name}, CoverageRow{.order = std::ssize(rows)}).first->second;
  };
  for (const auto& terminal : source.overview.run.terminals) columns.emplace(terminal.model, terminal.software);
  for (const auto& planned : source.overview.run.cases) row_of(planned);
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (stands_for_case(stored)) row_of(stored).add(&*columns.emplace(stored.model, stored.software).first, stored);
  });
  Json section = {{"columns", Json::array()}, {"rows", Json::array()}};
  for (const auto& [model, software] : columns) {
    section["columns"].push_back({{"model", shown(model)}, {"software", shown(software)}});
  }
  const auto rank = [](const CoverageRow& row) { return std::pair(row.notable(), -row.order); };
  for (const auto* entry : highest(rows, most_rows, rank)) {
    auto cells = Json::array();
    for (const auto& column : columns) cells.push_back(entry->second.cell(&column));
    section["rows"].push_back(
        {{"suite", shown(entry->first.first)}, {"name", shown(entry->first.second)}, {"cells", cells}});
  }
  section["left_out"] = rows.size() - section["rows"].size();
  return section;
}

Json trend_section(const ReportSource& source) {
  constexpr int64_t least_per_slice = 20;
  constexpr int64_t least_slices = 5;
  constexpr int64_t most_slices = 72;
  const auto& overview = source.overview;
  std::vector<Tally> slices(std::min(overview.total.finished() / least_per_slice, most_slices));
  if (slices.size() < least_slices || overview.status.rig_seconds < 60) return Json::array();
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    slices[slice_of(overview, stored.started + stored.seconds, slices.size())].add(stored);
  });
  return slices;
}

}  // namespace reports
