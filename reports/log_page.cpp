#include <utility>

#include "reports/markup.hpp"
#include "reports/page.hpp"

namespace reports {
namespace {

/// Most steps have few of these fields, so those at their defaults are left out.
void put_text(Json& row, const char* field, const std::string& text) {
  if (!text.empty()) row[field] = shown(text);
}

Json log_step(const StoredStep& step) {
  Json row;
  row["name"] = shown(step.name);
  row["outcome"] = name_of(step.verdict);
  row["started"] = to_millisecond(step.started);
  row["seconds"] = to_millisecond(step.seconds);
  row["nested"] = step.nested;
  put_text(row, "arguments", step.arguments);
  put_text(row, "source", step.source);
  put_text(row, "message", step.message);
  if (step.role != StepRecord::Role::step) row["role"] = name_of(step.role);
  if (step.response) row["response"] = to_millisecond(*step.response);
  for (const auto& frame : step.frames) row["frames"].push_back(page_frame(frame));
  return row;
}

/// Adds a case's steps to the one list that holds all, and tells the case's row where they are.
void add_log_steps(const JournalReader& journal, const StoredCase& stored, ChunkedList& steps, Json& row) {
  const auto first = steps.size();
  auto trail = Json::array();  // From the outermost to the innermost step of the first failure.
  FirstFailure failure;
  journal.for_each_step(stored, [&](const StoredStep& step) {
    if (failure.leads_through(step)) trail.push_back(steps.size());
    steps.add(log_step(step), {});
  });
  row["first_step"] = first;
  row["end_step"] = steps.size();
  if (!trail.empty()) row["trail"] = std::move(trail);
}

}  // namespace

void write_log_page(const ReportSource& source) {
  ChunkedList cases(source.folder, "cases", 1000);
  ChunkedList steps(source.folder, "steps", 2500);
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (!stored.finished && stored.superseded) return;
    auto row = page_case(source.overview, stored);
    put_text(row, "description", stored.description);
    put_text(row, "source", stored.source);
    put_text(row, "model", stored.model);
    put_text(row, "software", stored.software);
    if (stored.node != CaseRecord().node) put_text(row, "node", stored.node);
    if (stored.superseded) row["retried"] = true;
    for (const auto& tag : stored.tags) row["tags"].push_back(shown(tag));
    for (const auto& [name, value] : stored.measurements) row["measurements"][shown(name)] = value;
    add_log_steps(source.journal, stored, steps, row);
    const auto id = static_cast<double>(stored.id);
    cases.add(std::move(row), {id, id, stored.verdict != Verdict::passed || stored.attempt > 1});
  });
  Json data = {{"cases", cases.finish()}, {"steps", steps.finish()}};
  for (const auto& [field, groups] : source.overview.groupings()) {
    auto& names = data[field] = Json::array();
    for (const auto& group : *groups) names.push_back(shown(group.first));
  }
  write_page(source, {file_names::log, "Log", {"steps.js", "log.js"}}, std::move(data));
}

}  // namespace reports
