#include "execution/recovery.hpp"

#include "execution/screen_wait.hpp"
#include "execution/step_runner.hpp"

namespace execution {
namespace {

constexpr int recovery_attempts = 8;
constexpr Seconds pause_between_attempts = 5;
constexpr Seconds wait_after_card_out = 2;
constexpr Seconds wait_after_a_stage = 15;  // Long enough for a transaction that was under way to end.

Task<bool> shows_idle(Lane& lane, Seconds timeout, language::Look::Goal goal = language::Look::Goal::present) {
  const auto texts = lane.terminal->screen_texts(lane.terminal->model->idle_screen);
  const language::Look look{.goal = goal, .pattern = texts.at(0), .timeout = timeout, .stays = true};
  reports::StepRecord unrecorded;
  try {
    co_await wait_for_screen(lane, look, false, unrecorded);
  } catch (const StepFailure&) {
    co_return false;
  }
  co_return true;
}

Task<> run_stage(Lane& lane, const language::Steps& stage) {
  StepRunner steps(lane, std::nullopt);
  const std::vector<language::Interpreter::Section> sections = {{"", &stage}};
  const auto outcome = co_await steps.run(sections);
  lane.prompt.forget();
  if (outcome.interrupted) throw Interrupted();
  if (outcome.verdict == reports::Verdict::error) throw RigError(outcome.message);
  co_return {};
}

Task<bool> try_stages(Lane& lane) {
  const auto& terminal = *lane.terminal;
  const auto& model = *terminal.model;
  const bool can_tell = !terminal.screen_texts(model.idle_screen).empty() && (terminal.camera || model.look_from);
  // The screen may still prove that the card took its PIN, until the card is taken out.
  if (can_tell && lane.memory.pins.awaits_proof()) co_await shows_idle(lane, 0);
  lane.gantry.release();
  co_await take_card_out(lane);
  if (!can_tell) {
    // With no way to tell whether it helped, only the mildest stage is tried.
    if (!model.recovery.empty() && !switches_power(model.recovery[0])) co_await run_stage(lane, model.recovery[0]);
    co_return true;
  }
  bool idle = co_await shows_idle(lane, wait_after_card_out);
  // A terminal that hangs on its idle screen looks no different from one that is ready.
  bool hangs = false;
  if (idle && !model.probe.empty()) {
    co_await run_stage(lane, model.probe);
    const bool responded = co_await shows_idle(lane, wait_after_card_out, language::Look::Goal::absent);
    hangs = !responded;
    idle = false;
  }
  for (const auto& stage : model.recovery) {
    const bool restarts = switches_power(stage);
    if (idle || !can_run_recovery_stage(stage, terminal) || (hangs && !restarts)) continue;
    if (restarts) {
      lane.station.record({lane.station.now(), reports::RigEvent::Kind::crash, terminal.name,
                           std::string(hangs ? "it ignores its keys" : "it does not return to its idle screen") +
                               ", so its power is cycled"});
    }
    co_await run_stage(lane, stage);
    const Seconds timeout = restarts ? model.boot : wait_after_a_stage;
    idle = co_await shows_idle(lane, timeout);
  }
  // With nothing left to try, a prompt may still end by itself.
  if (!idle && !hangs) idle = co_await shows_idle(lane, model.prompt_timeout + wait_after_a_stage);
  co_return idle;
}

}  // namespace

Task<JobResult> take_card_out(Lane& lane) {
  const auto& feeder = lane.terminal->feeder;
  if (feeder && feeder->actions.contains("remove_card")) {
    for (const int angle : feeder->actions.at("remove_card")) co_await lane.station.sweep(angle);
    lane.memory.last_input = lane.station.now();
    lane.memory.last_input_name = "recovery";
  }
  lane.memory.card_may_be_in = false;
  co_return JobResult();
}

Task<JobResult> recover(Lane& lane) {
  JobResult failure{reports::Verdict::error};
  lane.past_failure = true;
  // A second round is for what the rig cannot sense: a jam or a missed press during the first.
  for (int attempt = 0, rounds = 0; attempt < recovery_attempts && rounds < 2; ++attempt) {
    try {
      const bool idle = co_await try_stages(lane);
      if (idle) {
        lane.station.record(
            {lane.station.now(), reports::RigEvent::Kind::recovered, lane.terminal->name, "ready for the next case"});
        co_return JobResult();
      }
      ++rounds;
      failure.message = "it did not return to its idle screen, or ignores its keys";
    } catch (const RigError& error) {
      failure.message = lane.secrets().mask(error.what());
    }
    lane.gantry.release();
    co_await lane.station.sleep(pause_between_attempts);
  }
  co_return failure;
}

}  // namespace execution
