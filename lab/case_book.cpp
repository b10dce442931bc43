#include "lab/case_book.hpp"

#include "execution/job.hpp"

namespace lab {
namespace {

using reports::CaseRecord;
using reports::Verdict;

// A resumed run knows a presumed error by this text.
constexpr const char* outcome_unknown =
    "its node was lost after this case had pressed, fed or sent something; its outcome is unknown, so it is not run "
    "again";

bool is_teardown(int64_t id) {
  return id >= execution::first_suite_teardown_id;
}

}  // namespace

CaseBook::CaseBook(reports::Journal& journal, LabQueue& queue, std::function<void(const CaseRecord&, bool)> stored)
    : journal_(journal), queue_(queue), stored_(std::move(stored)) {
  for (auto& [record, touched] : journal.open_cases()) {
    queue_.take(record.id);
    hold(record.id, {record.node, record.attempt, record, touched});
  }
  journal.for_each_result([&](const CaseRecord& record) {
    if (is_teardown(record.id)) teardowns_.insert(record.id);
    if (is_teardown(record.id) || held_.contains(record.id)) return;
    if (record.message == outcome_unknown) presumed_[record.id] = {record.node, record.attempt};
    queue_.take(record.id);
    finish(record.id, record.verdict == Verdict::passed || record.verdict == Verdict::skipped);
  });
  for (const auto& node : holders()) node_lost(node);
}

void CaseBook::hold(int64_t id, Held held) {
  ++counts_by_node_[held.node];
  held_[id] = std::move(held);
}

int CaseBook::grant(const std::string& node, int64_t id) {
  const auto earlier = next_attempts_.extract(id);
  const int attempt = earlier ? earlier.mapped() : 1;
  queue_.take(id);
  hold(id, {node, attempt});
  return attempt;
}

CaseBook::Held* CaseBook::held_by(const std::string& node, int64_t id) {
  const auto found = held_.find(id);
  return found != held_.end() && found->second.node == node ? &found->second : nullptr;
}

bool CaseBook::begin(const CaseRecord& record) {
  auto* held = held_by(record.node, record.id);
  if (held == nullptr || record.attempt < held->attempt) return false;
  if (held->open) journal_.forget_case(record.id, held->open->attempt);
  journal_.begin_case(record);
  *held = {record.node, record.attempt, record, false, held->passed};
  return true;
}

bool CaseBook::claim(const std::string& node, int64_t id) {
  auto* held = held_by(node, id);
  if (held == nullptr || !held->open) return false;
  journal_.touch_case(id);
  return held->claimed = true;
}

void CaseBook::abandon(const std::string& node, int64_t id) {
  if (auto* held = held_by(node, id)) held->claimed = false;
}

void CaseBook::end(const std::string& node, int64_t id) {
  if (held_by(node, id) != nullptr) settle(id);
}

bool CaseBook::counts(const CaseRecord& record) const {
  if (is_teardown(record.id)) return !teardowns_.contains(record.id);
  if (const auto held = held_.find(record.id); held != held_.end())
    return held->second.node == record.node && record.attempt >= held->second.attempt;
  if (presumed_.contains(record.id)) return presumed_.at(record.id) == std::pair(record.node, record.attempt);
  return queue_.is_queued(record.id) &&
         record.attempt >= (next_attempts_.contains(record.id) ? next_attempts_.at(record.id) : 1);
}

void CaseBook::store(const CaseRecord& record) {
  const bool passed = record.verdict == Verdict::passed;
  const bool replaces = presumed_.erase(record.id) > 0;
  if (replaces) journal_.forget_case(record.id, record.attempt);
  journal_.finish_case(record);
  if (is_teardown(record.id)) {
    teardowns_.insert(record.id);
  } else if (auto* held = held_by(record.node, record.id)) {
    *held = {.node = record.node, .attempt = record.attempt + 1, .passed = passed};
  } else if (replaces) {
    failures_ -= passed && record.critical ? 1 : 0;
    queue_.finish(record.id, passed);
  } else {
    next_attempts_.erase(record.id);
    queue_.take(record.id);
    finish(record.id, passed);
  }
  stored_(record, replaces);
}

void CaseBook::store_unrun(std::vector<CaseRecord> records) {
  for (const auto& record : records) {
    if (is_teardown(record.id)) continue;
    ++finished_;
    failures_ += record.critical && (record.verdict != Verdict::skipped || next_attempts_.contains(record.id)) ? 1 : 0;
  }
  std::erase_if(records, [&](auto& record) { return next_attempts_.erase(record.id) > 0; });
  if (records.empty()) return;
  journal_.finish_cases(records);
  for (const auto& record : records) stored_(record, false);
}

void CaseBook::finish(int64_t id, bool passed) {
  ++finished_;
  failures_ += !passed && queue_.case_of(id).source->critical ? 1 : 0;
  queue_.finish(id, passed);
}

bool CaseBook::must_wait(int64_t id, const Held& held) const {
  return held.open && held.claimed && !queue_.case_of(id).source->repeatable;
}

void CaseBook::settle(int64_t id) {
  auto held = std::move(held_.extract(id).mapped());
  if (--counts_by_node_[held.node] == 0) counts_by_node_.erase(held.node);
  if (held.open && held.claimed) unclean_[held.node].insert(held.open->terminal);
  if (must_wait(id, held)) {
    held.open->verdict = Verdict::error;
    held.open->message = outcome_unknown;
    journal_.finish_case(*held.open);
    presumed_[id] = {held.node, held.attempt};
    finish(id, false);
    return stored_(*held.open, false);
  }
  if (!held.open && held.passed) return finish(id, *held.passed);
  if (held.open) journal_.forget_case(id, held.attempt);
  if (held.attempt > 1) next_attempts_[id] = held.attempt;
  queue_.put_back(id);
}

std::vector<int64_t> CaseBook::ids_held_by(const std::string& node) const {
  std::vector<int64_t> ids;
  for (const auto& [id, held] : held_) {
    if (held.node == node) ids.push_back(id);
  }
  return ids;
}

void CaseBook::node_lost(const std::string& node) {
  for (const auto id : ids_held_by(node)) {
    if (!must_wait(id, held_.at(id))) settle(id);
  }
}

void CaseBook::settle_all(const std::string& node) {
  for (const auto id : ids_held_by(node)) settle(id);
}

std::vector<std::string> CaseBook::holders() const {
  std::vector<std::string> nodes;
  nodes.reserve(counts_by_node_.size());
  for (const auto& entry : counts_by_node_) nodes.push_back(entry.first);
  return nodes;
}

}  // namespace lab
