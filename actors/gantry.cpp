#include <deque>

#include "actors/device_link.hpp"
#include "actors/spawn.hpp"

namespace actors {
namespace {

using Activity = reports::GantrySpan::Activity;
using protocols::GrblDriver;

constexpr size_t longest_axis_queue = 4;
// The exact length of a secret's path would narrow down its keys, so its end is reported only on this grid.
constexpr Seconds secret_time_grid = 0.25;

class Gantry : public GantryActor::base {
 public:
  Gantry(caf::actor_config& config, const Context* context, std::shared_ptr<GrblDriver> driver,
         SchedulerActor scheduler, JournalActor journal)
      : GantryActor::base(config),
        context_(*context),
        driver_(std::move(driver)),
        link_(this, context_, *context_.setup.transports.gantry, *driver_, DeviceState::Device::gantry,
              std::move(scheduler)),
        journal_(std::move(journal)),
        planner_(context_.rig()) {}

  behavior_type make_behavior() override {
    link_.open();
    return {
        [this](const LinkEvent& event) {
          link_.handle(event);
          if (event.kind == LinkEvent::Kind::opened) began_ = context_.now();
          pump();
        },
        [this](Reconnect) { link_.open(); },
        [this](Tick) {
          driver_->tick(context_.now());
          if (report_at_ <= context_.now()) finish_job();
          pump();
        },
        [this](planning::GantryJob& job) { return queue_job(std::move(job)); },
        [this](const ViewQuery& query) { return views_.view(*query.terminal, query.since, context_.now()); },
        [this](Halt) {
          halted_ = true;
          if (running_ && report_at_ == common::never) driver_->stop(context_.now());
          pump();
        },
    };
  }

  void on_exit() override {
    link_.close();
    fail_all("the gantry stopped working");
    journal_ = nullptr;
  }

 private:
  struct Queued {
    planning::GantryJob job;
    caf::typed_response_promise<execution::Arrival> promise;
  };

  caf::typed_response_promise<execution::Arrival> queue_job(planning::GantryJob job) {
    auto promise = make_response_promise<execution::Arrival>();
    // Only parking may wait for a recovery; a press would arrive at a screen that has since moved on.
    if (link_.dead() || (!link_.ready() && !job.park))
      return promise.deliver(failure("the gantry failed: " + link_.cause()));
    if (axis_queue_.size() == longest_axis_queue) return promise.deliver(failure("the gantry has too much to do"));
    axis_queue_.push_back({std::move(job), promise});
    start_job();
    pump();
    return promise;
  }

  void start_job() {
    while (!running_ && link_.ready() && !axis_queue_.empty()) {
      const auto& job = axis_queue_.front().job;
      if (halted_ && !job.park) {
        fail_first("the run was interrupted");
        continue;
      }
      try {
        planned_ = planner_.plan(position_, job);
      } catch (const planning::UnsafePath& unsafe) {
        fail_first(std::string("the move was refused because it ") + unsafe.what());
        continue;
      }
      began_ = context_.now();
      if (planned_.path.empty()) return finish_job();
      running_ = true;
      views_.moving(position_, planned_, began_);
      if (auto* watcher = context_.setup.watcher) watcher->gantry_moves(job, planned_, began_);
      driver_->run(planned_.path, planned_.duration(), began_);
    }
  }

  void pump() {
    link_.pump([this](const auto& event) { handle(event); });
  }

  void handle(const GrblDriver::Ready& ready) {
    book("", Activity::home, began_, context_.now());
    planner_.set_limits(ready.limits);
    rest_at(ready.position);
    link_.became_ready(ready.position, ready.limits);
    start_job();
  }

  void handle(const GrblDriver::Arrived& /*arrived*/) {
    if (!axis_queue_.front().job.secret) return finish_job();
    report_at_ = began_ + std::ceil((context_.now() - began_) / secret_time_grid) * secret_time_grid;
    delayed_send(this, timespan(report_at_ - context_.now()), Tick{});
  }

  void handle(const GrblDriver::Stopped& stopped) {
    book_job();
    rest_at(stopped.position);
    fail_first("the run was interrupted");
    start_job();
  }

  void handle(const GrblDriver::Fault& fault) {
    views_.lost();
    if (auto* watcher = context_.setup.watcher) watcher->gantry_lost();
    link_.failed(fault.cause, fault.permanent);
    if (running_) {
      book_job();
      if (!axis_queue_.front().job.park) fail_first("the gantry failed: " + fault.cause);
    }
    running_ = false;
    report_at_ = common::never;
    if (link_.dead()) fail_all("the gantry failed: " + fault.cause);
  }

  void finish_job() {
    if (running_) {
      book_job();
      rest_at(planned_.end);
    }
    report_at_ = common::never;
    // Counted back from the end, so that a slow machine gives a late time, never an early one.
    const Seconds since_pressing = axis_queue_.front().job.secret ? 0 : planned_.duration() - planned_.pressing_ends;
    axis_queue_.front().promise.deliver(
        execution::Arrival{began_ + planned_.pressing_begins, context_.now() - since_pressing});
    axis_queue_.pop_front();
    start_job();
  }

  void rest_at(common::Vec3 position) {
    running_ = false;
    position_ = position;
    views_.at_rest(position, context_.now());
    if (auto* watcher = context_.setup.watcher) watcher->gantry_rests(position, context_.now());
  }

  void fail_first(const std::string& cause) {
    axis_queue_.front().promise.deliver(failure(cause));
    axis_queue_.pop_front();
  }

  void fail_all(const std::string& cause) {
    while (!axis_queue_.empty()) fail_first(cause);
  }

  void book_job() {
    const auto& job = axis_queue_.front().job;
    const auto terminal = job.terminal != nullptr ? job.terminal->name : "";
    const Seconds now = context_.now();
    if (!job.presses() || job.secret)
      return book(terminal, job.secret ? Activity::press : Activity::travel, began_, now);
    const Seconds first_key = std::min(now, began_ + planned_.pressing_begins);
    const Seconds last_key = job.then_look ? std::min(now, began_ + planned_.pressing_ends) : now;
    book(terminal, Activity::travel, began_, first_key);
    book(terminal, Activity::press, first_key, last_key);
    book(terminal, Activity::travel, last_key, now);
  }

  void book(const std::string& terminal, Activity activity, Seconds from, Seconds to) {
    if (to > from) send(journal_, reports::GantrySpan{terminal, activity, from, to - from});
  }

  const Context& context_;
  std::shared_ptr<GrblDriver> driver_;
  DeviceLink<Gantry, GrblDriver> link_;
  JournalActor journal_;
  planning::PathPlanner planner_;
  planning::ViewTracker views_;
  std::deque<Queued> axis_queue_;  // The first is under way while `running_`.
  planning::PlannedJob planned_;
  common::Vec3 position_;
  Seconds began_ = 0;
  Seconds report_at_ = common::never;
  bool running_ = false;
  bool halted_ = false;
};

}  // namespace

GantryActor spawn_gantry(caf::actor_system& system, const Context& context, std::shared_ptr<GrblDriver> driver,
                         SchedulerActor scheduler, JournalActor journal) {
  return system.spawn<Gantry>(&context, std::move(driver), std::move(scheduler), std::move(journal));
}

}  // namespace actors
