#include "actors/crew.hpp"
#include "actors/node_orders.hpp"

namespace actors {
namespace {

using execution::Job;
using EventKind = reports::RigEvent::Kind;

constexpr Seconds parking_deadline = 120;
constexpr Seconds parking_deadline_when_interrupted = 20;
constexpr Seconds journal_deadline = 600;
constexpr Seconds pause_poll_interval = 0.2;

bool uses_rig(const execution::RunPlan& plan) {
  return plan.has_gantry() &&
         std::any_of(plan.cases.begin(), plan.cases.end(), [&](const execution::PlannedCase& planned) {
           return planned.placements[0].terminal != nullptr || planned.profile.uses_gantry ||
                  planned.profile.suite_uses_gantry;
         });
}

class Scheduler : public SchedulerActor::base {
 public:
  Scheduler(caf::actor_config& config, const Context* context, std::promise<RunEnd>* end)
      : SchedulerActor::base(config),
        context_(*context),
        end_promise_(*end),
        orders_(context->setup.desk != nullptr ? std::make_unique<NodeOrders>(*context) : nullptr),
        dispatcher_(context->setup.plan, context->setup.limits, context->setup.starting_state,
                    orders_ ? orders_->cases() : nullptr),
        jobs_(context->setup.plan.lane_count()) {}

  behavior_type make_behavior() override {
    set_down_handler([this](const caf::down_msg& down) { supervise(down); });
    crew_.start(this, context_, uses_rig(context_.setup.plan));
    if (crew_.gantry) starting_.insert(DeviceState::Device::gantry);
    if (crew_.feeder_board) starting_.insert(DeviceState::Device::feeders);
    dispatch();
    return {
        [this](const planning::Turn& turn) { return queue_turn(turn); },
        [this](Release release) {
          arbiter_.release(release.lane, context_.now());
          grant();
        },
        [this](YieldQuery) { return arbiter_.must_yield(context_.now()); },
        [this](Claim claim) {
          auto promise = make_response_promise<bool>();
          orders_->claim(claim.id, promise);
          return promise;
        },
        [this](const execution::Orders& orders) {
          orders_->follow(orders, dispatcher_);
          if (orders.course == execution::Orders::Course::interrupt) stop("");
          dispatch();
        },
        [this](const JobDone& done) { finish_job(done); },
        [this](const DeviceState& state) { note_device(state); },
        [this](const Interrupt& interrupt) { stop(interrupt.cause); },
        [this](Tick) {
          grant();
          if (dispatcher_.paused()) dispatch();
        },
    };
  }

  void on_exit() override {
    turns_.clear();
    orders_.reset();
    crew_.dismiss();
    if (!ended_) end_.failure = "the scheduler stopped working";
    end_.rig_seconds = context_.now();
    end_promise_.set_value(end_);
  }

 private:
  caf::typed_response_promise<bool> queue_turn(const planning::Turn& turn) {
    auto promise = make_response_promise<bool>();
    if (gantry_dead_) return promise.deliver(failure(*gantry_dead_));
    if (turn.only_if_idle && (!gantry_ready_ || arbiter_.wanted_by_others(turn.lane, context_.now())))
      return promise.deliver(false);
    arbiter_.request(turn, context_.now());
    turns_[turn.lane] = promise;
    grant();
    return promise;
  }

  void grant() {
    if (!gantry_ready_ || end_.interrupted) return;
    const auto decision = arbiter_.decide(context_.now());
    if (decision.granted) turns_.extract(*decision.granted).mapped().deliver(true);
    alarm_.set(this, decision.ask_again, context_.now());
  }

  void finish_job(const JobDone& done) {
    // A runner whose request failed or timed out cannot know whether it was granted.
    arbiter_.release(done.lane, context_.now());
    if (auto turn = turns_.extract(done.lane)) turn.mapped().deliver(false);
    dispatcher_.finished(*std::exchange(jobs_[done.lane], std::nullopt), done.result, context_.now());
    grant();
    dispatch();
  }

  void dispatch() {
    if ((!starting_.empty() && !end_.interrupted) || closing_) return;
    dispatcher_.set_paused(context_.setup.paused());
    if (dispatcher_.paused()) alarm_.set(this, context_.now() + pause_poll_interval, context_.now());
    for (const auto& job : dispatcher_.next_jobs(context_.now())) {
      jobs_[job.lane] = job;
      send(crew_.runners[job.lane], job);
    }
    for (auto& event : dispatcher_.take_events()) send(crew_.journal, std::move(event));
    if (auto records = dispatcher_.take_records(); !records.empty()) {
      // The journal itself reports a failure to store.
      const FinishCases finished{std::make_shared<std::vector<reports::CaseRecord>>(std::move(records))};
      request(crew_.journal, timespan(journal_deadline), finished).then([](Done) {}, [](const caf::error&) {});
    }
    if (orders_) orders_->report(dispatcher_);
    if (dispatcher_.done() && (!orders_ || orders_->closed())) close();
  }

  void note_device(const DeviceState& news) {
    const bool gantry = news.device == DeviceState::Device::gantry;
    const std::string name = gantry ? "gantry" : "feeders";
    const bool starting = starting_.contains(news.device);
    if (news.state != DeviceState::State::down) starting_.erase(news.device);
    if (gantry) gantry_ready_ = news.state == DeviceState::State::ready;
    if (news.state == DeviceState::State::ready) {
      if (gantry) arbiter_.set_machine(news.position, news.limits);
      if (!starting)
        report(EventKind::recovered, name, gantry ? "connected again, with its position known" : "connected again");
    } else {
      report(news.state == DeviceState::State::dead ? EventKind::withdrawn : EventKind::fault, name, news.cause);
    }
    end_.gantry_used = end_.gantry_used || gantry_ready_;
    if (news.state == DeviceState::State::dead && (gantry || starting)) {
      const auto reason = (gantry ? "the gantry failed: " : "the feeder board failed: ") + news.cause;
      dispatcher_.withdraw_all(reason, context_.now());
      if (gantry) gantry_dead_ = reason;
      for (auto& turn : std::exchange(turns_, {})) turn.second.deliver(failure(reason));
    }
    grant();
    dispatch();
  }

  void supervise(const caf::down_msg& down) {
    const bool gantry = crew_.gantry && crew_.gantry.address() == down.source;
    gantry_ready_ = gantry_ready_ && !gantry;
    const auto cause = "one of the rig's actors ended: " + system().render(down.reason);
    report(EventKind::fault, "", cause);
    if (crew_.restart(down.source)) return;
    stop(cause);
    for (size_t lane = 0; lane < jobs_.size(); ++lane) {
      if (crew_.runners[lane].address() != down.source) continue;
      // Its case stays open in the journal, as after a kill.
      crew_.runners[lane] = spawn_case_runner(system(), context_, static_cast<int>(lane), 0, this, crew_.journal);
      if (jobs_[lane]) finish_job({{reports::Verdict::error}, static_cast<int>(lane)});
    }
  }

  void stop(const std::string& cause) {
    if (end_.failure.empty()) end_.failure = cause;
    if (std::exchange(end_.interrupted, true)) return;
    dispatcher_.interrupt();
    // Through the desk, so that a virtual clock stops waiting for the coordinator.
    if (orders_) context_.setup.desk->deliver({.course = execution::Orders::Course::interrupt});
    for (const auto& job : jobs_) {
      if (job && job->kind != Job::Kind::take_card_out) send(crew_.runners[job->lane], Abort{});
    }
    if (crew_.gantry && !closing_) {
      send(crew_.gantry, Halt{});
      park([] {});  // At once, since the finger may be on a key.
    }
    dispatch();
  }

  void park(const std::function<void()>& then) {
    if (!crew_.gantry) return then();
    const Seconds deadline = end_.interrupted ? parking_deadline_when_interrupted : parking_deadline;
    request(crew_.gantry, timespan(deadline), planning::GantryJob{.park = true})
        .then(
            [this, then](const execution::Arrival&) {
              end_.parked = true;
              then();
            },
            [then](const caf::error&) { then(); });
  }

  void close() {
    closing_ = true;
    park([this] {
      const auto finish = [this] {
        ended_ = true;
        quit();
      };
      request(crew_.journal, timespan(journal_deadline), EndRun{end_.interrupted})
          .then([finish](Done) { finish(); },
                [this, finish](const caf::error& error) {
                  if (end_.failure.empty()) end_.failure = cause_of(error, "the journal");
                  finish();
                });
    });
  }

  void report(EventKind kind, const std::string& device, const std::string& message) {
    send(crew_.journal, reports::RigEvent{context_.now(), kind, device, context_.setup.plan.secrets.mask(message)});
  }

  const Context& context_;
  std::promise<RunEnd>& end_promise_;
  RunEnd end_;
  Crew crew_;
  std::unique_ptr<NodeOrders> orders_;  // Only on a node.
  execution::Dispatcher dispatcher_;
  planning::GantryArbiter arbiter_;
  std::vector<std::optional<Job>> jobs_;                    // By lane.
  std::map<int, caf::typed_response_promise<bool>> turns_;  // By lane.
  std::set<DeviceState::Device> starting_;                  // No case begins until these have answered.
  std::optional<std::string> gantry_dead_;
  Alarm alarm_;
  bool gantry_ready_ = false;
  bool closing_ = false;
  bool ended_ = false;
};

}  // namespace

SchedulerActor spawn_scheduler(caf::actor_system& system, const Context& context, std::promise<RunEnd>& end) {
  return system.spawn<Scheduler>(&context, &end);
}

}  // namespace actors
