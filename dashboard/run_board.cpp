#include "dashboard/run_board.hpp"

#include <algorithm>
#include <numeric>

#include "common/text.hpp"
#include "dashboard/keep_last.hpp"
#include "dashboard/metrics.hpp"
#include "reports/names.hpp"

namespace dashboard {
namespace {

using reports::Json;
using reports::Verdict;

constexpr size_t lines_kept = 40;
constexpr size_t queue_shown = 12;

}  // namespace

RunBoard::RunBoard(const execution::RunPlan& plan, std::optional<int64_t> rounds, std::unordered_set<int64_t> finished)
    : taken_(std::move(finished)) {
  std::erase_if(taken_, [](int64_t id) { return id >= execution::first_suite_teardown_id; });
  earlier_ = taken_count_ = std::ssize(taken_);
  std::vector<std::string> suites;
  if (plan.in_lab) lab_.emplace();
  plan.for_each_selected([&](const execution::PlannedCase& planned) {
    const auto* only = planned.placements.size() == 1 ? planned.placements[0].terminal : nullptr;
    round_.push_back({planned.name, only != nullptr ? only->name : ""});
    const auto suite = plan.secrets.mask(planned.suite->name);
    if (std::ranges::find(suites, suite) == suites.end()) suites.push_back(suite);
  });
  title_ = common::join(suites);
  if (rounds) total_ = *rounds * std::ssize(round_);
  if (!plan.rig) return;
  rig_ = plan.rig->name;
  simulated_ = plan.rig->simulated;
  for (const auto& terminal : plan.rig->terminals) rows_.push_back({terminal.name, terminal.model->name});
}

RunBoard::Row& RunBoard::row_of(const std::string& terminal) {
  const auto found = std::ranges::find(rows_, terminal, &Row::terminal);
  return found != rows_.end() ? *found : rows_.emplace_back(Row{terminal});
}

void RunBoard::note_taken(int64_t id) {
  if (lab_) return;
  if (id >= first_untaken_ && id < execution::first_suite_teardown_id && taken_.insert(id).second) ++taken_count_;
  while (taken_.erase(first_untaken_) > 0) ++first_untaken_;
}

void RunBoard::case_began(const reports::CaseRecord& record, Seconds now) {
  const std::lock_guard lock(mutex_);
  note_taken(record.id);
  under_way_.insert(record.id);
  row_of(record.terminal) = {record.terminal, record.model, record.name, "", now};
}

void RunBoard::step_began(const std::string& terminal, const std::string& text, Seconds now) {
  const std::lock_guard lock(mutex_);
  auto& row = row_of(terminal);
  if (row.name.empty()) return;  // A recovery or a suite's teardown, whose end nobody tells.
  row.step = text;
  row.step_began = now;
}

void RunBoard::case_finished(const reports::CaseRecord& record, Seconds now) {
  const std::lock_guard lock(mutex_);
  const auto& place = record.terminal;
  note_taken(record.id);
  if (under_way_.erase(record.id) > 0) row_of(place) = {place, record.model};
  if (const auto before = may_be_retried_.extract(record.id)) --verdicts_[static_cast<size_t>(before.mapped())];
  ++verdicts_[static_cast<size_t>(record.verdict)];
  ++attempts_[place].count[static_cast<size_t>(record.verdict)];
  attempts_[place].seconds += record.seconds;
  const Json result = {{"suite", record.suite},     {"name", record.name},
                       {"terminal", place},         {"outcome", reports::name_of(record.verdict)},
                       {"attempt", record.attempt}, {"message", record.message},
                       {"seconds", record.seconds}, {"ended", now}};
  keep_last(results_, result, lines_kept);
  if (!reports::went_wrong(record.verdict)) return;
  may_be_retried_[record.id] = record.verdict;
  keep_last(troubles_, result, lines_kept);
}

void RunBoard::rig_event(const reports::RigEvent& event) {
  const std::lock_guard lock(mutex_);
  ++event_counts_.at(static_cast<size_t>(event.kind));
  for (auto& row : rows_)
    row.withdrawn |= row.terminal == event.device && event.kind == reports::RigEvent::Kind::withdrawn;
  const Json line = {{"time", event.time},
                     {"kind", reports::name_of(event.kind)},
                     {"device", event.device},
                     {"message", event.message}};
  keep_last(events_, line, lines_kept);
}

void RunBoard::nodes_changed(const std::vector<actors::NodeStatus>& nodes) {
  const std::lock_guard lock(mutex_);
  nodes_ = nodes;
  for (const auto& node : nodes) {
    for (const auto& terminal : node.terminals) {
      auto& row = row_of(execution::name_in_lab(node.name, terminal));
      if (!node.up) row = {row.terminal, row.model};
      row.withdrawn = !node.up;
    }
  }
}

void RunBoard::lab_progressed(const actors::LabProgress& progress) {
  const std::lock_guard lock(mutex_);
  lab_ = progress;
  simulated_ = progress.simulated;
  total_ = progress.total;
  taken_count_ = progress.taken;
}

bool RunBoard::cases_under_way() const {
  const std::lock_guard lock(mutex_);
  return !under_way_.empty();
}

std::optional<int64_t> RunBoard::queued() const {
  return total_ ? std::optional(std::max<int64_t>(0, *total_ - taken_count_)) : std::nullopt;
}

Json RunBoard::next_in_queue() const {
  auto next = Json::array();
  if (lab_) {
    for (const auto& [name, terminal, round] : lab_->next)
      next.push_back({{"name", name}, {"terminal", terminal}, {"round", round}});
    return next;
  }
  for (int64_t id = first_untaken_; next.size() < queue_shown && (!total_ || id < *total_); ++id) {
    const auto& [name, terminal] = round_[id % std::ssize(round_)];
    if (!taken_.contains(id))
      next.push_back({{"name", name}, {"terminal", terminal}, {"round", id / std::ssize(round_) + 1}});
  }
  return next;
}

Json RunBoard::to_json() const {
  const std::lock_guard lock(mutex_);
  auto rows = Json::array();
  for (const auto& row : rows_) {
    rows.push_back({{"terminal", row.terminal},
                    {"model", row.model},
                    {"case", row.name},
                    {"step", row.step},
                    {"step_began", row.step_began},
                    {"withdrawn", row.withdrawn}});
  }
  auto nodes = Json::array();
  for (const auto& node : nodes_) {
    nodes.push_back({{"name", node.name},
                     {"address", node.address},
                     {"state", node.state},
                     {"up", node.up},
                     {"terminals", node.terminals}});
  }
  Json totals;
  for (size_t i = 0; i < verdicts_.size(); ++i)
    totals[std::string(reports::name_of(static_cast<Verdict>(i)))] = verdicts_[i];
  return {{"title", title_},
          {"rig", rig_},
          {"simulated", simulated_},
          {"total", total_ ? Json(*total_) : Json()},
          {"earlier", earlier_},
          {"totals", totals},
          {"terminals", rows},
          {"queued", total_ ? Json(*queued()) : Json()},
          {"queue", next_in_queue()},
          {"results", results_},
          {"troubles", troubles_},
          {"events", events_},
          {"nodes", nodes}};
}

std::string RunBoard::metrics() const {
  const std::lock_guard lock(mutex_);
  Metrics out;
  out.gauge("simulated", "1 if the rig is the twin", simulated_ ? 1 : 0);
  out.gauge("cases_running", "Cases under way", static_cast<double>(under_way_.size()));
  if (total_) out.gauge("cases_queued", "Cases that have not begun", static_cast<double>(*queued()));
  out.family("cases_total", "counter", "Attempts at cases that have ended");
  // From zero, so that the first failure shows as an increase.
  auto attempts = attempts_;
  for (const auto& row : rows_) attempts.try_emplace(row.terminal);
  for (const auto& [terminal, ended] : attempts) {
    for (size_t i = 0; i < ended.count.size(); ++i)
      out.sample(ended.count[i], {{"terminal", terminal}, {"verdict", reports::name_of(static_cast<Verdict>(i))}});
  }
  out.family("case_duration_seconds", "summary", "Rig time that those attempts took");
  for (const auto& [terminal, ended] : attempts) {
    out.sample(ended.seconds, {{"terminal", terminal}}, "_sum");
    out.sample(std::reduce(ended.count.begin(), ended.count.end()), {{"terminal", terminal}}, "_count");
  }
  out.family("rig_events_total", "counter", "Faults, recoveries and withdrawals of the rig");
  for (size_t i = 0; i < event_counts_.size(); ++i)
    out.sample(event_counts_[i], {{"kind", reports::name_of(static_cast<reports::RigEvent::Kind>(i))}});
  out.family("terminal_up", "gauge", "0 once a terminal is withdrawn");
  for (const auto& row : rows_) {
    if (!row.terminal.empty()) out.sample(row.withdrawn ? 0 : 1, {{"terminal", row.terminal}});
  }
  out.family("node_up", "gauge", "1 while a node can take cases");
  for (const auto& node : nodes_) out.sample(node.up ? 1 : 0, {{"node", node.name}});
  return out.text();
}

}  // namespace dashboard
