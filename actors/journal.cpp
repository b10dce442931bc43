#include "actors/spawn.hpp"

namespace actors {
namespace {

class JournalKeeper : public JournalActor::base {
 public:
  JournalKeeper(caf::actor_config& config, const Context* context, SchedulerActor scheduler)
      : JournalActor::base(config), context_(*context), setup_(context->setup), scheduler_(std::move(scheduler)) {}

  behavior_type make_behavior() override {
    return {
        [this](const TouchCase& touch) { return durably([&](auto& journal) { journal.touch_case(touch.id); }); },
        [this](const FinishCases& finished) {
          return store([&] {
            if (auto* journal = setup_.journal) {
              journal->note_status(status(reports::RunStatus::State::running));
              journal->finish_cases(*finished.records);
            }
            for (const auto& record : *finished.records) setup_.observer.case_finished(record, context_.now());
          });
        },
        [this](const PinAttempts& count) {
          return store([&] {
            setup_.ledger.set_attempts(ledger_name(context_.rig(), count.terminal->card.value()), count.attempts);
          });
        },
        [this](const EndRun& end) {
          using State = reports::RunStatus::State;
          return record([&](auto& journal) {
            journal.set_status(status(end.interrupted ? State::interrupted : State::finished));
          });
        },
        [this](const BeginCase& begin) {
          record([&](auto& journal) { journal.begin_case(begin.record); });
          setup_.observer.case_began(begin.record, context_.now());
        },
        [this](const reports::GantrySpan& span) {
          record([&](auto& journal) { journal.add(span); });
          setup_.observer.gantry_worked(span);
        },
        [this](const reports::RigEvent& event) {
          record([&](auto& journal) { journal.add(event); });
          setup_.observer.rig_event(event);
        },
        [this](const ShowStep& step) { setup_.observer.step_began(step.terminal, step.text, context_.now()); },
        [this](const SaveProgress& progress) {
          if (progress_ == nullptr) return;
          store([&] { progress_->add_progress(progress.id, progress.key, progress.bytes); });
          if (!std::exchange(sync_due_, true)) send(this, Tick{});
        },
        [this](const LoadProgress& which) {
          std::string bytes;
          if (progress_ != nullptr) store([&] { bytes = progress_->progress(which.id, which.key); });
          return bytes;
        },
        [this](Tick) {
          sync_due_ = false;
          store([&] {
            progress_->note_status(status(reports::RunStatus::State::running));
            progress_->sync();
          });
        },
    };
  }

  void on_exit() override { scheduler_ = nullptr; }

 private:
  reports::RunStatus status(reports::RunStatus::State state) const {
    return {state, context_.now(), setup_.twin_counters()};
  }

  // Going on without a record would press keys that no resume knows about, so any failure stops the run.
  caf::result<Done> store(const std::function<void()>& write) {
    try {
      write();
      return Done{};
    } catch (const std::exception& error) {
      send(scheduler_, Interrupt{error.what()});
      return failure(error.what());
    }
  }

  caf::result<Done> record(const std::function<void(reports::Journal&)>& write) {
    return setup_.journal != nullptr ? store([&] { write(*setup_.journal); }) : Done{};
  }

  caf::result<Done> durably(const std::function<void(reports::Journal&)>& write) {
    return record([&](auto& journal) {
      journal.note_status(status(reports::RunStatus::State::running));
      write(journal);
    });
  }

  const Context& context_;
  const RunSetup& setup_;
  SchedulerActor scheduler_;
  reports::Journal* progress_ = setup_.journal != nullptr ? setup_.journal : setup_.progress;
  bool sync_due_ = false;
};

}  // namespace

JournalActor spawn_journal(caf::actor_system& system, const Context& context, SchedulerActor scheduler) {
  return spawn_apart<JournalKeeper>(system, context, std::move(scheduler));
}

std::string ledger_name(const language::Rig& rig, const language::Card& card) {
  return rig.name + "/" + card.name;
}

}  // namespace actors
