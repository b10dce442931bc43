#include "execution/dispatcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execution/case_queue.hpp"

namespace execution {

Dispatcher::Dispatcher(const RunPlan& plan, RunLimits limits, StartingState state, std::shared_ptr<CaseSource> source)
    : plan_(plan),
      limits_(limits),
      queue_(source ? std::move(source)
                    : std::make_shared<CaseQueue>(plan, limits.rounds, limits.shuffle_seed, state.finished)),
      lanes_(plan.lane_count()),
      first_attempts_(std::move(state.attempts)),
      margin_to_finish_(plan.margin_to_finish()),
      suite_teardown_id_(state.next_teardown_id) {
  for (const auto id : state.finished) suite_teardown_id_ = std::max(suite_teardown_id_, id + 1);
  for (const auto id : state.unsuccessful) {
    if (id < first_suite_teardown_id) note_unsuccessful(id);
  }
  for (int lane = 0; plan.terminal_of(lane) != nullptr; ++lane) {
    lanes_[lane].pin_attempts = state.pin_attempts[lane];
    lanes_[lane].needs_recovery = state.lanes_to_recover.contains(lane);
  }
  // Terminals that no case uses are left alone, and their feeders may not even be connected.
  for (const auto& planned : plan.cases) {
    for (const auto& place : planned.placements) {
      auto& lane = lanes_[place.lane];
      lane.card_may_be_in = lane.needs_card_out = state.cards_may_be_in && place.terminal != nullptr;
    }
  }
}

std::vector<Job> Dispatcher::next_jobs(Seconds now) {
  if (limits_.most_failures && failures_ >= *limits_.most_failures)
    stop(fmt::format("the limit of {} failures was reached", *limits_.most_failures), now);
  if (now >= limits_.start_until) stop("the run's time was up", now);
  std::vector<Job> jobs;
  // Dropping cases can lift a barrier or bring further rounds near, so look again until nothing changes.
  for (bool again = true; again;) {
    const bool stopped_before = stopped_.has_value();
    for (int lane = 0; lane < plan_.lane_count(); ++lane) {
      if (lanes_[lane].busy) continue;
      if (const auto job = next_job(lane, now)) {
        jobs.push_back(*job);
        lanes_[lane].busy = true;
        lanes_[lane].devices = job->devices;
      }
    }
    again = drop_cases_that_cannot_run(now, done()) || stopped_.has_value() != stopped_before;
  }
  return jobs;
}

std::optional<Job> Dispatcher::next_job(int lane, Seconds now) {
  auto& state = lanes_[lane];
  Job job{.lane = lane, .terminal = plan_.terminal_of(lane)};
  const auto as = [&](Job::Kind kind) {
    job.kind = kind;
    return job;
  };
  const bool working = !interrupted_ && !state.withdrawn;
  if (working && std::exchange(state.needs_recovery, false)) return as(Job::Kind::recover);
  if (working && std::exchange(state.needs_card_out, false)) return as(Job::Kind::take_card_out);
  if (working && !paused_) take_case(lane, now);
  const bool more_to_come =
      working && !stopped_ &&
      (state.next_case || queue_->may_have_work(lane, [&](auto& planned) { return liking(lane, planned); }));
  state.held_by_pause = paused_ && more_to_come;
  const bool leaves_suite =
      state.suite != nullptr && (state.next_case ? state.next_case->suite != state.suite : !more_to_come);
  if (working && leaves_suite) {
    if (held_up(lane) && *alone_ != lane && !state.suite->suite_teardown.empty()) return std::nullopt;
    const auto& devices = plan_.teardown_devices.at({state.suite, std::min(lane, plan_.plain_lane())});
    if (!are_free(devices)) return std::nullopt;
    job.devices = devices;
    job.suite = std::exchange(state.suite, nullptr);
    job.id = suite_teardown_id_++;
    if (!job.suite->suite_teardown.empty()) return as(Job::Kind::finish_suite);
  }
  if (working && !paused_ && state.next_case && may_start(lane) && are_free(state.next_case->devices)) {
    state.next_case->begins_suite = state.suite == nullptr;
    state.suite = state.next_case->suite;
    return std::exchange(state.next_case, std::nullopt);
  }
  if (!more_to_come && std::exchange(state.card_may_be_in, false)) return as(Job::Kind::take_card_out);
  return std::nullopt;
}

void Dispatcher::take_case(int lane, Seconds now) {
  auto& state = lanes_[lane];
  while (!state.next_case && !stopped_ && !held_up(lane)) {
    const auto id = queue_->take(lane, [&](auto& planned) { return liking(lane, planned); });
    if (!id) return;
    const auto& planned = plan_.case_of(*id);
    const Seconds expected = planned.profile.total_time + margin_to_finish_;
    if (now + expected > limits_.finish_by) stop("it would not have ended by the time given to --finish-by", now);
    if (auto record = verdict_without_running(*id, now)) {
      if (!stopped_ || !queue_->endless()) records_.push_back(std::move(*record));
      queue_->finish(*id);
      continue;
    }
    const auto place =
        std::find_if(planned.placements.begin(), planned.placements.end(), [&](auto& p) { return p.lane == lane; });
    const auto attempt = first_attempts_.extract(*id);
    state.next_case = {Job::Kind::run_case, lane, place->terminal, planned.suite, *id, attempt ? attempt.mapped() : 1};
    state.next_case->devices = place->devices;
  }
  if (!state.next_case || alone_) return;
  const auto& next = plan_.case_of(state.next_case->id);
  if (next.profile.runs_alone || (next.suite != state.suite && plan_.setups_that_run_alone.contains(next.suite)))
    alone_ = lane;
}

bool Dispatcher::may_start(int lane) const {
  if (!held_up(lane)) return true;
  return *alone_ == lane &&
         std::none_of(lanes_.begin(), lanes_.begin() + plan_.plain_lane() + 1, [](auto& other) { return other.busy; });
}

bool Dispatcher::are_free(const DeviceSet& devices) const {
  return std::none_of(lanes_.begin(), lanes_.end(),
                      [&](auto& lane) { return lane.busy && share_a_device(devices, lane.devices); });
}

bool Dispatcher::can_run(int lane, const PlannedCase& planned) const {
  return !lanes_[lane].withdrawn && !lanes_[lane].failed_setups.contains(planned.suite);
}

Liking Dispatcher::liking(int lane, const PlannedCase& planned) const {
  if (!can_run(lane, planned)) return Liking::never;
  const auto card_in = [&](int on) { return CardState{lanes_[on].pin_attempts, plan_.card_tries(on)}; };
  const auto& profile = planned.profile;
  return card_in(lane).liking(profile.wrong_pins, profile.right_pin, [&] {
    return std::any_of(planned.placements.begin(), planned.placements.end(), [&](const Placement& other) {
      return can_run(other.lane, planned) && card_in(other.lane).has_room(profile.wrong_pins);
    });
  });
}

void Dispatcher::finished(const Job& job, const JobResult& result, Seconds now) {
  auto& state = lanes_[job.lane];
  const bool passed = result.verdict == reports::Verdict::passed;
  state.busy = false;
  state.pin_attempts = result.pin_attempts;
  state.card_may_be_in = result.card_may_be_in && (job.kind != Job::Kind::take_card_out);
  if (job.kind == Job::Kind::run_case || job.kind == Job::Kind::finish_suite) {
    state.needs_recovery = !passed && job.terminal != nullptr;
  }
  if (job.kind == Job::Kind::run_case) finish_case(job, result);
  if (job.kind == Job::Kind::recover && !passed && !interrupted_) withdraw(job.lane, result.message, now);
  if (job.kind == Job::Kind::take_card_out && !passed) {
    events_.push_back({now, reports::RigEvent::Kind::fault, job.terminal->name,
                       "its card could not be taken out: " + result.message});
  }
}

void Dispatcher::finish_case(const Job& job, const JobResult& result) {
  auto& state = lanes_[job.lane];
  const auto& source = *plan_.case_of(job.id).source;
  const bool failed = result.verdict == reports::Verdict::failed;
  if (alone_ == job.lane) alone_.reset();
  if (result.suite_setup_failed) state.suite = failed ? state.suite : nullptr;
  if (result.suite_setup_failed && failed) {
    state.failed_setups[job.suite] = result.message;
    queue_->note_setback(job.lane, job.suite, result.message);
    ++setbacks_;
  }
  // After an error the outcome of what was pressed is unknown, so it is not pressed again.
  const bool may_retry =
      failed || (result.verdict == reports::Verdict::error && (!result.touched || source.repeatable));
  if (may_retry && job.attempt <= source.retries.value_or(limits_.retries) &&
      can_run(job.lane, plan_.case_of(job.id)) && !stopped_ && !interrupted_) {
    state.next_case = job;
    ++state.next_case->attempt;
    return;
  }
  if (result.verdict != reports::Verdict::passed) note_unsuccessful(job.id);
  queue_->finish(job.id);
}

void Dispatcher::note_unsuccessful(int64_t id) {
  const auto& planned = plan_.case_of(id);
  if (planned.source->critical) ++failures_;
  if (planned.source->stop_on_failure) ++setbacks_;
  if (planned.source->stop_on_failure) stopped_suites_.try_emplace({id / plan_.ids_per_round(), planned.suite}, id);
}

void Dispatcher::withdraw(int lane, const std::string& reason, Seconds now) {
  if (lanes_[lane].withdrawn) return;
  lanes_[lane].withdrawn = reason;
  queue_->note_setback(lane, nullptr, reason);
  ++setbacks_;
  events_.push_back({now, reports::RigEvent::Kind::withdrawn, plan_.terminal_of(lane)->name, reason});
}

void Dispatcher::withdraw_all(const std::string& reason, Seconds now) {
  for (int lane = 0; plan_.terminal_of(lane) != nullptr; ++lane) withdraw(lane, reason, now);
  // Without its terminals, an endless run would only repeat the cases that need none.
  if (queue_->endless() && !plan_.in_lab) stop(reason, now);
}

void Dispatcher::stop(const std::string& reason, Seconds now) {
  if (stopped_) return;
  stopped_ = reason;
  ++setbacks_;
  events_.push_back({now, reports::RigEvent::Kind::note, "", "no further case is started: " + reason});
}

void Dispatcher::interrupt() {
  interrupted_ = true;
}

std::optional<reports::CaseRecord> Dispatcher::verdict_without_running(int64_t id, Seconds now) const {
  const auto& planned = plan_.case_of(id);
  const auto result = [&](reports::Verdict verdict, const std::string& message) {
    auto record = plan_.blank_record(id, planned.placements.size() == 1 ? planned.placements[0].terminal : nullptr);
    record.verdict = verdict;
    record.message = message;
    record.started = now;
    return record;
  };
  const auto stopper = stopped_suites_.find({id / plan_.ids_per_round(), planned.suite});
  if (stopper != stopped_suites_.end() && id > stopper->second &&
      plan_.case_of(stopper->second).source != planned.source) {
    return result(reports::Verdict::skipped,
                  fmt::format("'{}' did not pass, and stops its suite", plan_.case_of(stopper->second).name));
  }
  if (stopped_) return result(reports::Verdict::skipped, *stopped_);
  const auto& places = planned.placements;
  if (std::any_of(places.begin(), places.end(), [&](auto& place) { return can_run(place.lane, planned); }))
    return std::nullopt;
  const auto& lane = lanes_[places[0].lane];
  if (lane.failed_setups.contains(planned.suite))
    return result(reports::Verdict::failed, lane.failed_setups.at(planned.suite));
  return result(reports::Verdict::error, "its terminal was withdrawn: " + *lane.withdrawn);
}

bool Dispatcher::drop_cases_that_cannot_run(Seconds now, bool all_rounds) {
  const auto impaired = [](const LaneState& lane) { return lane.withdrawn || !lane.failed_setups.empty(); };
  if (interrupted_ || (!stopped_ && stopped_suites_.empty() && std::none_of(lanes_.begin(), lanes_.end(), impaired)))
    return false;
  const auto state = std::pair(queue_->laid_out(), setbacks_);
  if (std::exchange(last_reviewed_, state) == state && !all_rounds) return false;
  bool changed = false;
  // An endless run has no "rest" to report as skipped.
  const bool recorded = !stopped_ || !queue_->endless();
  for (int lane = 0; lane < plan_.lane_count(); ++lane) {
    auto& next = lanes_[lane].next_case;
    if (!next || (!stopped_ && can_run(lane, plan_.case_of(next->id)))) continue;
    // A retry that cannot run leaves the result that it had.
    if (next->attempt > 1) note_unsuccessful(next->id);
    if (next->attempt == 1) queue_->put_back(next->id);
    queue_->finish(next->id);
    next.reset();
    changed = true;
    if (alone_ == lane) alone_.reset();
  }
  const auto doomed = [&](int64_t id) { return verdict_without_running(id, now).has_value(); };
  for (const auto id : queue_->remove_if(doomed, all_rounds || stopped_)) {
    if (recorded) records_.push_back(*verdict_without_running(id, now));
    changed = true;
  }
  return changed;
}

bool Dispatcher::done() const {
  return std::none_of(lanes_.begin(), lanes_.end(), [](auto& lane) { return lane.busy || lane.held_by_pause; });
}

}  // namespace execution
