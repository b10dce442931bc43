#include <fmt/core.h>

#include <algorithm>

#include "lab/coordinator.hpp"

namespace lab {
namespace {

using Answer = Member::Lane::Answer;

constexpr Seconds virtual_clock_slack = 10;

bool is_working(const Member& member) {
  return member.state == Member::State::working;
}

}  // namespace

Seconds Coordinator::time_of(const Member& member) const {
  return member.info.virtual_clock ? std::max(member.clock, slowest_virtual_clock_) : rig_time_at_wall_zero_ + wall_;
}

Seconds Coordinator::now() const {
  const auto& members = roster_.members;
  const bool virtual_lab =
      std::any_of(members.begin(), members.end(), [](auto& each) { return each.info.virtual_clock; });
  return virtual_lab || !audience_told_ ? status_.rig_seconds : rig_time_at_wall_zero_ + wall_;
}

// Otherwise the twin with the quickest computer would take the most cases, which no real rig could.
void Coordinator::keep_clocks_in_step() {
  Seconds slowest = common::never;
  for (const auto& member : roster_.members) {
    const auto at_rest = [](const Member::Lane& lane) {
      return lane.withdrawn || (lane.wants && lane.answer != Answer::none);
    };
    if (is_working(member) && member.info.virtual_clock &&
        !std::all_of(member.lanes.begin(), member.lanes.end(), at_rest))
      slowest = std::min(slowest, member.clock);
  }
  if (slowest != common::never) slowest_virtual_clock_ = std::max(slowest_virtual_clock_, slowest);
}

void Coordinator::allot() {
  if (run_.limits.most_failures && book_->failures() >= *run_.limits.most_failures)
    stop(fmt::format("the limit of {} failures was reached", *run_.limits.most_failures));
  queue_.find_slowest();
  if (!stopped_ && !awaits_newcomer()) queue_.drop_orphans(false);
  record_dropped();
  const auto helpers = roster_.helpers();
  // Answering the slowest twin can leave it at rest, and so free the next.
  for (Seconds before = -1; before != slowest_virtual_clock_;) {
    before = slowest_virtual_clock_;
    for (auto& member : roster_.members) {
      if (!is_working(member)) continue;
      if (std::exchange(member.told_of_helpers, helpers) != helpers) orders_for(member);
      const bool ahead = member.info.virtual_clock && member.clock > slowest_virtual_clock_ + virtual_clock_slack;
      for (int lane = 0; lane < std::ssize(member.lanes) && !ahead; ++lane) {
        if (member.lanes[lane].wants) serve(member, lane);
      }
    }
    keep_clocks_in_step();
  }
  record_dropped();
}

void Coordinator::serve(Member& member, int lane_number) {
  auto& lane = member.lanes[lane_number];
  if (time_of(member) >= run_.limits.start_until && (member.info.rig || now() >= run_.limits.start_until))
    stop("the run's time was up");
  auto choice = stopped_ ? LabQueue::Choice{} : queue_.choose(member.first_lane + lane_number);
  if (choice.id &&
      time_of(member) + queue_.length_of(*choice.id) + member.offer.margin_to_finish > run_.limits.finish_by) {
    stop("it would not have ended by the time given to --finish-by");
    choice = {};
  }
  if (choice.id && !paused_) {
    auto& orders = orders_for(member);
    orders.grants.push_back({lane_number, *choice.id, book_->grant(member.name, *choice.id)});
    orders.at = time_of(member);
    lane = {};
    return;
  }
  const auto answer = choice.later ? Answer::later : Answer::idle;
  if (std::exchange(lane.answer, answer) == answer) return;
  auto& orders = orders_for(member);
  (choice.later ? orders.later : orders.idle).push_back(lane_number);
}

void Coordinator::stop(const std::string& reason) {
  if (stopped_) return;
  stopped_ = reason;
  report({now(), reports::RigEvent::Kind::note, "", "no further case is started: " + reason});
}

reports::CaseRecord Coordinator::record_of(const LabQueue::Dropped& dropped) const {
  auto record = run_.catalogue.blank_record(queue_.case_of(dropped.id), dropped.id, nullptr);
  record.started = now();
  record.node.clear();
  if (const int slot = LabQueue::slot_of(dropped.id); slot > 0) {
    const auto& terminal = roster_.terminals().at(slot - 1);
    record.key += terminal.name;
    record.terminal = terminal.name;
    record.model = terminal.model;
    record.software = terminal.software;
    record.node = node_of(terminal.name);
  }
  const auto as = [&](reports::Verdict verdict, const std::string& message) {
    record.verdict = verdict;
    record.message = message;
    return record;
  };
  if (dropped.stopped_by) {
    return as(reports::Verdict::skipped,
              fmt::format("'{}' did not pass, and stops its suite", queue_.case_of(*dropped.stopped_by).name));
  }
  if (stopped_) return as(reports::Verdict::skipped, *stopped_);
  for (const auto& member : roster_.members) {
    const auto offered = std::find_if(member.offer.cases.begin(), member.offer.cases.end(), [&](auto& each) {
      return each.id == dropped.id % run_.catalogue.ids_per_round();
    });
    if (offered == member.offer.cases.end()) continue;
    if (member.trouble)
      return as(reports::Verdict::error, fmt::format("the node {} was lost: {}", member.name, member.trouble->cause));
    for (const auto& [node, setback] : setbacks_) {
      if (node != member.name || std::count(offered->lanes.begin(), offered->lanes.end(), setback.lane) == 0) continue;
      if (setback.suite < 0) return as(reports::Verdict::error, "its terminal was withdrawn: " + setback.cause);
      if (setback.suite == queue_.suite_of(dropped.id)) return as(reports::Verdict::failed, setback.cause);
    }
  }
  return as(reports::Verdict::error, "none of the nodes that took part can run it");
}

bool Coordinator::record_dropped() {
  std::vector<reports::CaseRecord> records;
  for (const auto& dropped : queue_.take_dropped()) records.push_back(record_of(dropped));
  const bool any = !records.empty();
  book_->store_unrun(std::move(records));
  return any;
}

bool Coordinator::covers_each_terminal() const {
  const auto& unfit = run_.catalogue.unfit;
  return std::any_of(unfit.begin(), unfit.end(), [](auto& each) { return each.planned.source->terminals.each; });
}

// A run that was to cover each terminal must not pass without a node's.
void Coordinator::record_absentees() {
  std::vector<reports::CaseRecord> records;
  for (const auto& member : roster_.members) {
    if (member.took_part || !covers_each_terminal()) continue;
    records.push_back(
        {.id = first_teardown_id(new_lease_number()),
         .key = "node " + member.address,
         .suite = "Nodes",
         .name = fmt::format("The node {} takes part", member.name),
         .node = member.name,
         .verdict = reports::Verdict::error,
         .message = "the cases for each terminal did not run on its terminals: " + member.state_in_words(),
         .started = now()});
  }
  book_->store_unrun(std::move(records));
}

bool Coordinator::awaits_newcomer() const {
  const auto& members = roster_.members;
  return std::any_of(members.begin(), members.end(),
                     [](auto& member) { return !member.took_part && !member.given_up; });
}

bool Coordinator::has_work_for(const Member& member) {
  for (int lane = 0; lane < std::ssize(member.lanes); ++lane) {
    const auto choice = queue_.choose(member.first_lane + lane);
    if (choice.id || (choice.later && !is_working(member))) return true;
  }
  return false;
}

bool Coordinator::is_over() {
  auto& members = roster_.members;
  const auto has_terminals = [](const Member& member) {
    const auto count = std::min(member.info.terminals.size(), member.lanes.size());
    return std::any_of(member.lanes.begin(), member.lanes.begin() + count, [](auto& lane) { return !lane.withdrawn; });
  };
  if (!run_.limits.rounds && !roster_.terminals().empty() && !awaits_newcomer() &&
      std::none_of(members.begin(), members.end(), has_terminals)) {
    stop("no terminal is left");
  }
  if (!book_->empty()) return false;
  if (stopped_) {
    queue_.drop_all();
  } else {
    if (std::any_of(members.begin(), members.end(), [&](auto& member) { return has_work_for(member); })) return false;
    const auto& unfit = run_.catalogue.unfit;
    const auto lacks_node = [&](auto& each) { return !queue_.is_offered(each.planned.entry); };
    if (awaits_newcomer() && (covers_each_terminal() || std::any_of(unfit.begin(), unfit.end(), lacks_node)))
      return false;
    queue_.drop_orphans(true);
  }
  if (record_dropped()) return is_over();
  record_absentees();
  return true;
}

}  // namespace lab
