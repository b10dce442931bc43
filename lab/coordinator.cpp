#include "lab/coordinator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "lab/opening.hpp"
#include "reports/names.hpp"

namespace lab {
namespace {

using Course = execution::Orders::Course;
using EventKind = reports::RigEvent::Kind;
using State = Member::State;

constexpr Seconds wait_to_park_when_interrupted = 60;

std::vector<LabQueue::Entry> entries_of(const execution::RunPlan& catalogue) {
  std::map<const language::Suite*, int> suites;
  for (const auto& suite : catalogue.suites) suites.emplace(suite.get(), suites.size());
  std::vector<LabQueue::Entry> entries(catalogue.entries);
  catalogue.for_each_selected([&](auto& planned) { entries[planned.entry] = {&planned, suites.at(planned.suite)}; });
  return entries;
}

Seconds pause_before_calling_again(Trouble::Kind kind) {
  if (kind == Trouble::Kind::unreachable) return 0.5;
  return kind == Trouble::Kind::held ? 2 : 15;
}

reports::CaseRecord as_of(const Member& member, reports::CaseRecord record) {
  record.node = member.name;
  if (!record.terminal.empty()) record.terminal = execution::name_in_lab(member.name, record.terminal);
  return record;
}

}  // namespace

// Random, so that a resumed run needs no count of them, and small enough for an id to be exact in JavaScript.
int64_t new_lease_number() {
  std::random_device random;
  return std::uniform_int_distribution<int64_t>(1, int64_t{1} << 32)(random);
}

int64_t first_teardown_id(int64_t lease) {
  return execution::first_suite_teardown_id + (lease << 20);
}

Coordinator::Coordinator(LabRun run, Audience& audience)
    : run_(std::move(run)),
      audience_(audience),
      roster_(run_.resumed != nullptr ? run_.resumed->run().terminals : std::vector<reports::TerminalInfo>()),
      queue_(entries_of(run_.catalogue), run_.limits.rounds, run_.limits.shuffle_seed),
      journal_(run_.resumed),
      terminals_stored_(roster_.terminals().size()) {
  if (journal_ == nullptr) return;
  status_ = journal_->status();
  if (terminals_stored_ > 0) roster_.simulated = journal_->run().simulated;
  open_book();
  finished_earlier_ = book_->finished();
}

void Coordinator::open_book() {
  book_.emplace(*journal_, queue_, [this](const reports::CaseRecord& record, bool replaces) {
    if (!replaces) return show([this, record] { audience_.case_finished(record, now()); });
    report({now(), EventKind::note, record.node,
            fmt::format("the outcome of '{}' is now known: {}", record.name, reports::name_of(record.verdict))});
  });
}

Member* Coordinator::add(const std::string& address) {
  auto& members = roster_.members;
  if (std::any_of(members.begin(), members.end(), [&](auto& member) { return member.address == address; }))
    return nullptr;
  return &members.emplace_back(Member{.address = address, .name = address, .away_since = wall_});
}

bool Coordinator::should_call(const Member& member) const {
  return phase_ <= Phase::running && member.state == State::away && wall_ >= member.next_call;
}

void Coordinator::described(Member& member, NodeInfo info) {
  if (phase_ > Phase::running) return;
  if (const auto refusal = roster_.admit(member, std::move(info)))
    return lost(member, {Trouble::Kind::refused, *refusal});
  member.state = member.info.rig || member.local() ? State::handing_over : State::helping;
  if (member.state == State::helping) note_joined(member);
}

std::optional<Lease> Coordinator::lease(Member& member) {
  if (phase_ > Phase::running) return std::nullopt;
  auto lease = run_.lease;
  lease.number = member.lease = new_lease_number();
  lease.node = member.name;
  lease.first_terminal = roster_.first_terminal_of(member);
  member.state = State::planning;
  member.unsent.reset();
  if (!book_) return lease;
  book_->settle_all(member.name);
  for (const auto& terminal : book_->terminals_to_recover(member.name)) lease.terminals_to_recover.push_back(terminal);
  return lease;
}

void Coordinator::heard(News news) {
  const auto sender = std::find_if(roster_.members.begin(), roster_.members.end(),
                                   [&](auto& member) { return member.leased() && member.lease == news.lease; });
  if (sender == roster_.members.end()) return;
  auto& member = *sender;
  if (news.offer) take_offer(member, std::move(*news.offer));
  if (member.state == State::working) take_progress(member, news);
  if (news.farewell) take_farewell(member, *news.farewell);
}

void Coordinator::take_progress(Member& member, News& news) {
  member.clock = std::max(member.clock, news.clock);
  if (member.info.rig || !roster_.any_simulated()) status_.rig_seconds = std::max(status_.rig_seconds, member.clock);
  note_status();
  for (auto& span : news.spans) {
    if (!span.terminal.empty()) span.terminal = execution::name_in_lab(member.name, span.terminal);
    journal_->add(span);
  }
  for (auto& event : news.events) {
    event.device = !event.device.empty() ? execution::name_in_lab(member.name, event.device)
                   : member.local()      ? ""
                                         : member.name;
    report(event);
  }
  if (news.began) {
    const auto record = as_of(member, std::move(*news.began));
    if (book_->begin(record)) audience_.case_began(record, now());
  }
  for (const auto& [terminal, text] : news.steps)
    audience_.step_began(terminal.empty() ? "" : execution::name_in_lab(member.name, terminal), text, now());
  if (news.kept) {
    take_kept(member, *news.kept);
    orders_for(member);
    member.unsent->stored = news.kept->serial;
  }
  take_wishes(member, news.wishes);
}

void Coordinator::take_kept(Member& member, const Kept& kept) {
  if (!book_) return;
  const auto record = kept.record ? std::optional(as_of(member, *kept.record)) : std::nullopt;
  if (record && !book_->counts(*record)) return;
  for (const auto& [name, count] : kept.twin) status_.twin[name] += count;
  if (record && member.info.rig) status_.rig_seconds = std::max(status_.rig_seconds, record->started + record->seconds);
  note_status();
  for (const auto id : kept.abandoned) book_->abandon(member.name, id);
  if (record) book_->store(*record);
}

void Coordinator::take_wishes(Member& member, const execution::Wishes& wishes) {
  for (const auto& setback : wishes.setbacks) {
    if (setback.suite < 0) member.lanes.at(setback.lane) = {.withdrawn = true};
    queue_.bar(member.first_lane + setback.lane, setback.suite);
    setbacks_.emplace_back(member.name, setback);
  }
  for (const auto id : wishes.ended) book_->end(member.name, id);
  for (const auto id : wishes.claims) {
    auto& orders = orders_for(member);
    (book_->claim(member.name, id) ? orders.allowed : orders.refused).push_back(id);
  }
  for (const auto& want : wishes.wants) {
    auto& lane = member.lanes.at(want.lane);
    if (!lane.withdrawn) lane = {.wants = true};
    queue_.set_pin_attempts(member.first_lane + want.lane, want.pin_attempts);
  }
}

void Coordinator::take_offer(Member& member, Offer offer) {
  member.offer = std::move(offer);
  member.state = State::offered;
  if (phase_ != Phase::running) return;
  const auto mistakes = required_mistakes(member.offer);
  if (mistakes.empty()) return set_to_work(member);
  lost(member, {Trouble::Kind::refused, "the suites are wrong for its rig: " + mistakes});
}

void Coordinator::take_farewell(Member& member, const Farewell& farewell) {
  if (book_) book_->settle_all(member.name);
  if (phase_ == Phase::gathering && farewell.bad_input && !member.local())
    throw language::InputError(fmt::format("On the node {}:\n{}", member.name, farewell.trouble));
  if (phase_ == Phase::ending && farewell.trouble.empty()) {
    member.state = State::dismissed;
    return;
  }
  const auto kind = farewell.bad_input ? Trouble::Kind::refused : Trouble::Kind::broken;
  lost(member, farewell.trouble.empty() ? Trouble{Trouble::Kind::unreachable, "it was shut down"}
                                        : Trouble{kind, farewell.trouble});
}

void Coordinator::lost(Member& member, Trouble trouble) {
  if (member.state == State::dismissed) return;
  if (member.leased()) orders_for(member).course = Course::cut_off;
  const bool was_in = member.state == State::working || member.state == State::helping;
  if (was_in || member.state == State::handing_over) member.away_since = wall_;
  if (member.state == State::working) {
    for (int lane = 0; lane < std::ssize(member.lanes); ++lane) queue_.set_away(member.first_lane + lane, true);
    book_->node_lost(member.name);
  }
  // A node that stays lost fails in one way after another; only what a person could mend is news.
  const bool news = was_in || !member.trouble ||
                    (trouble.kind != Trouble::Kind::unreachable && trouble.cause != member.trouble->cause);
  member.state = State::away;
  member.next_call = wall_ + pause_before_calling_again(trouble.kind);
  member.trouble = std::move(trouble);
  if (news && phase_ != Phase::gathering) report({now(), EventKind::fault, member.name, member.trouble->cause});
  if (news) show_nodes();
}

void Coordinator::note_joined(Member& member) {
  if (member.trouble && phase_ == Phase::running && audience_told_)
    report({now(), EventKind::recovered, member.name, member.took_part ? "it is back" : "it joined the run"});
  else if (wall_ > wall_at_phase_ && phase_ == Phase::running)
    report({now(), EventKind::note, member.name, "it joined the run"});
  member.trouble.reset();
  member.took_part = true;
  member.given_up = false;
  show_nodes();
}

void Coordinator::set_to_work(Member& member) {
  const auto& terminals = roster_.terminals();
  journal_->add_terminals({terminals.begin() + terminals_stored_, terminals.end()}, member.info.simulated);
  terminals_stored_ = terminals.size();
  retire_lanes(member);
  std::erase_if(setbacks_, [&](auto& setback) { return setback.first == member.name; });
  book_->note_recovered(member.name);
  member.first_lane = queue_.add_lanes(member.offer);
  member.lanes.assign(member.offer.card_tries.size(), {});
  member.clock = member.info.virtual_clock ? std::max(member.clock, slowest_virtual_clock_) : time_of(member);
  member.state = State::working;
  member.told_of_helpers = {};
  orders_for(member).at = member.clock;
  note_joined(member);
}

void Coordinator::retire_lanes(Member& member) {
  for (int lane = 0; lane < std::ssize(member.lanes); ++lane) queue_.bar(member.first_lane + lane, -1);
  member.lanes.clear();
}

void Coordinator::begin() {
  check_offers(roster_, run_.catalogue);
  trim_local_offer(roster_, run_.catalogue);
  journal_ = &audience_.begin();
  if (!book_) {
    terminals_stored_ = roster_.terminals().size();
    open_book();
  }
  phase_ = Phase::running;
  wall_at_phase_ = wall_;
  rig_time_at_wall_zero_ = status_.rig_seconds - wall_;
  slowest_virtual_clock_ = status_.rig_seconds;
  for (auto& member : roster_.members) {
    if (member.state == State::offered) set_to_work(member);
    if (member.state == State::away) report({now(), EventKind::fault, member.name, member.trouble->cause});
  }
  audience_told_ = true;
  show_nodes();
  for (const auto& notice : std::exchange(unshown_, {})) notice();
}

void Coordinator::give_up_on_the_lost() {
  auto holders = book_->holders();
  for (auto& member : roster_.members) {
    std::erase(holders, member.name);
    if (member.state != State::away || wall_ < member.away_since + run_.patience ||
        std::exchange(member.given_up, true))
      continue;
    book_->settle_all(member.name);
    retire_lanes(member);
  }
  // Before a resume, the run may have had nodes that it now lacks.
  for (const auto& node : holders) {
    if (wall_ >= run_.patience) book_->settle_all(node);
  }
}

void Coordinator::interrupt() {
  if (phase_ == Phase::done || std::exchange(interrupted_, true)) return;
  end(Course::interrupt);
}

void Coordinator::end(Course course) {
  for (const auto& member : roster_.members) {
    if (member.errands_done > 0)
      report({now(), EventKind::note, member.name,
              fmt::format("its workers did {} readings or batches of simulations", member.errands_done)});
  }
  phase_ = Phase::ending;
  wall_at_phase_ = wall_;
  for (auto& member : roster_.members) {
    if (member.leased()) orders_for(member).course = course;
  }
}

void Coordinator::advance(Seconds wall) {
  wall_ = wall;
  if (phase_ == Phase::gathering && ready_to_begin(roster_, wall_)) begin();
  if (phase_ == Phase::running) {
    give_up_on_the_lost();
    allot();
    if (is_over()) end(Course::end);
  }
  if (begun() && wall_ >= progress_shown_ + 1) {
    progress_shown_ = wall_;
    audience_.progressed();
  }
  const auto& members = roster_.members;
  const bool all_left = std::none_of(members.begin(), members.end(), [](auto& member) { return member.leased(); });
  if (phase_ != Phase::ending ||
      !(all_left || (interrupted_ && wall_ > wall_at_phase_ + wait_to_park_when_interrupted)))
    return;
  phase_ = Phase::done;
  status_.state = interrupted_ ? reports::RunStatus::State::interrupted : reports::RunStatus::State::finished;
  if (begun()) journal_->set_status(status_);
}

execution::Orders& Coordinator::orders_for(Member& member) {
  if (!member.unsent) member.unsent = {.lease = member.lease};
  member.unsent->helpers = member.told_of_helpers;
  return member.unsent->orders;
}

void Coordinator::report(const reports::RigEvent& event) {
  show([this, event] {
    journal_->add(event);
    audience_.rig_event(event);
  });
}

void Coordinator::show(std::function<void()> notice) {
  audience_told_ ? notice() : unshown_.push_back(std::move(notice));
}

void Coordinator::show_nodes() {
  if (audience_told_) audience_.nodes_changed();
}

void Coordinator::note_status() {
  status_.state = reports::RunStatus::State::running;
  journal_->note_status(status_);
}

}  // namespace lab
