#include "actors/spawn.hpp"
#include "execution/run_job.hpp"

namespace actors {
namespace {

using execution::Task;

constexpr Seconds quick_answer = 30;
constexpr Seconds device_answer = 90;
constexpr Seconds disk_answer = 600;
constexpr Seconds longest_turn = 3600;  // Waiting for one, or making its moves. The driver has tighter deadlines.
constexpr Seconds longest_simulation_queue = 30 * 86400;  // Each worker has a tighter deadline.

/// Runs one lane's jobs, and turns what their steps ask for into requests to the other actors.
class CaseRunner : public RunnerActor::base, private execution::Station {
 public:
  CaseRunner(caf::actor_config& config, const Context* context, int lane, int pin_attempts, SchedulerActor scheduler,
             JournalActor journal)
      : RunnerActor::base(config),
        context_(*context),
        lane_(lane),
        scheduler_(std::move(scheduler)),
        journal_(std::move(journal)) {
    memory_.pins = execution::PinGuard(pin_attempts);
    memory_.stored_pin_attempts = pin_attempts;
    if (context_.setup.plan.has_gantry()) memory_.planner.emplace(context_.rig());
  }

  behavior_type make_behavior() override {
    return {
        [this](const execution::Job& job) { under_way_ = work(job); },
        [this](Abort) {
          aborted_ = true;
          for (auto& waiting : std::exchange(abortable_, {})) waiting.second();
        },
        [this](Devices& devices) { devices_ = std::move(devices); },
        [this](Wake wake) {
          if (abortable_.erase(wake.ticket) > 0) Task<>(sleeping_).resolve({});
        },
    };
  }

  void on_exit() override {
    devices_ = {};
    scheduler_ = nullptr;
    journal_ = nullptr;
  }

 private:
  Task<> work(execution::Job job) {
    aborted_ = false;
    terminal_ = job.terminal;
    JobDone done{.lane = lane_};
    done.result = co_await execution::run_job(*this, context_.setup.plan, memory_, job, context_.setup.operate);
    send(scheduler_, std::move(done));
    co_return {};
  }

  template <class Answer>
  int abort_with_the_run(const Task<Answer>& task) {
    if (aborted_) throw execution::Interrupted();
    abortable_[++tickets_] = [task] { task.reject(std::make_exception_ptr(execution::Interrupted())); };
    return tickets_;
  }

  template <class Answer, class Handle, class Message>
  Task<Answer> ask(const Handle& whom, const char* name, Seconds deadline, Message message, bool abortable = true) {
    Task<Answer> task;
    const int ticket = abortable ? abort_with_the_run(task) : 0;
    request(whom, timespan(deadline), std::move(message))
        .then(
            [=, this](Answer& answer) {
              abortable_.erase(ticket);
              task.resolve(std::move(answer));
            },
            [=, this](const caf::error& error) {
              abortable_.erase(ticket);
              task.reject(std::make_exception_ptr(execution::RigError(cause_of(error, name))));
            });
    return task;
  }

  template <class Message>
  Task<> store(Message message) {
    return ask<Done>(journal_, "the journal", disk_answer, std::move(message), false);
  }

  Seconds now() const override { return context_.now(); }

  Task<> sleep(Seconds duration) override {
    sleeping_ = {};
    delayed_send(this, timespan(duration), Wake{abort_with_the_run(sleeping_)});
    return sleeping_;
  }

  Task<bool> acquire(const planning::Turn& turn) override {
    auto own = turn;
    own.lane = lane_;
    return ask<bool>(scheduler_, "the scheduler", std::max(0.0, turn.earliest - now()) + longest_turn, own);
  }

  void release() override { send(scheduler_, Release{lane_}); }
  Task<bool> must_yield() override { return ask<bool>(scheduler_, "the scheduler", quick_answer, YieldQuery{}); }

  Task<execution::Arrival> move(const planning::GantryJob& job) override {
    return ask<execution::Arrival>(devices_.gantry, "the gantry", longest_turn, job);
  }
  Task<planning::View> view(Seconds since) override {
    return ask<planning::View>(devices_.gantry, "the gantry", quick_answer, ViewQuery{terminal_, since});
  }
  Task<> sweep(int angle_degrees) override {
    return ask<Done>(devices_.feeder, "the feeder", device_answer, Sweep{angle_degrees});
  }
  Task<> switch_power(bool on) override {
    return ask<Done>(devices_.feeder, "the feeder", device_answer, SwitchPower{on});
  }

  Task<execution::Frame> expose(Seconds settle, Seconds live_since) override {
    const Expose exposure{settle, live_since};
    auto frame = co_await ask<execution::Frame>(devices_.camera, "the camera", settle + device_answer, exposure);
    if (auto* watcher = context_.setup.watcher) watcher->frame_taken(*terminal_, frame, memory_);
    co_return frame;
  }
  Task<vision::Reading> read(const execution::Frame& frame, const vision::DisplaySetup& setup,
                             const screens::Inquiry& inquiry) override {
    return ask<vision::Reading>(devices_.reader, "the screen reader", device_answer, ReadFrame{frame, setup, inquiry});
  }

  Task<devices::Reply> ask_device(const language::Device& device, const devices::Request& request) override {
    // The end of a case reaches the device even after Ctrl-C: it is what sends a controller its safe value.
    const bool ends = std::holds_alternative<devices::EndCase>(request.command);
    return ask<devices::Reply>(devices_.under_test.at(&device), device.name.c_str(),
                               ends ? quick_answer : devices::longest_timeout + device_answer, request, !ends);
  }

  Task<control::BatchResult> simulate(control::Batch batch) override {
    return ask<control::BatchResult>(devices_.simulators, "the simulation workers", longest_simulation_queue,
                                     std::move(batch));
  }
  void save_progress(int64_t case_id, const std::string& key, std::string bytes) override {
    send(journal_, SaveProgress{case_id, key, std::move(bytes)});
  }
  Task<std::string> load_progress(int64_t case_id, const std::string& key) override {
    return ask<std::string>(journal_, "the journal", disk_answer, LoadProgress{case_id, key});
  }

  Task<> mark_touched(int64_t case_id) override {
    const TouchCase touch{case_id};
    co_await store(touch);
    if (context_.setup.desk == nullptr) co_return {};
    const Claim claim{case_id};
    const bool allowed = co_await ask<bool>(scheduler_, "the coordinator", disk_answer, claim, false);
    if (!allowed) throw execution::Interrupted();
    co_return {};
  }
  Task<> store_pin_attempts(int attempts) override { return store(PinAttempts{terminal_, attempts}); }
  Task<> finish_case(reports::CaseRecord record) override {
    auto records = std::make_shared<std::vector<reports::CaseRecord>>();
    records->push_back(std::move(record));
    return store(FinishCases{std::move(records)});
  }

  void begin_case(const reports::CaseRecord& record) override { send(journal_, BeginCase{record}); }
  void show_step(const std::string& text) override {
    send(journal_, ShowStep{terminal_ != nullptr ? terminal_->name : "", text});
  }
  void record(const reports::GantrySpan& span) override { send(journal_, span); }
  void record(const reports::RigEvent& event) override { send(journal_, event); }

  const Context& context_;
  int lane_;
  SchedulerActor scheduler_;
  JournalActor journal_;
  Devices devices_;
  execution::LaneMemory memory_;
  const language::Terminal* terminal_ = nullptr;
  Task<> under_way_;
  Task<> sleeping_;
  std::map<int, std::function<void()>> abortable_;  // By ticket.
  int tickets_ = 0;
  bool aborted_ = false;
};

}  // namespace

RunnerActor spawn_case_runner(caf::actor_system& system, const Context& context, int lane, int pin_attempts,
                              SchedulerActor scheduler, JournalActor journal) {
  return system.spawn<CaseRunner>(&context, lane, pin_attempts, std::move(scheduler), std::move(journal));
}

}  // namespace actors
