#include "execution/step_runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execution/screen_wait.hpp"
#include "execution/touch_phases.hpp"

namespace execution {
namespace {

using language::Interpreter;
using reports::Verdict;

constexpr Seconds time_to_answer_a_prompt = 6;  // Turns ahead in the queue may take longer than foreseen.
constexpr Seconds typical_search = 1;           // For what is to be touched.
constexpr Seconds watch_to_make_room_for = 10;  // A longer watch yields to those who cannot wait.

bool works_terminal(const language::Action& action) {
  const auto* travel = std::get_if<language::Travel>(&action);
  return std::holds_alternative<language::Press>(action) || std::holds_alternative<language::Touch>(action) ||
         std::holds_alternative<language::Feed>(action) || std::holds_alternative<language::Power>(action) ||
         (travel != nullptr && !travel->moves.empty());
}

}  // namespace

Task<StepRunner::Outcome> StepRunner::run(std::vector<Interpreter::Section> sections, reports::StepRecord::Role role) {
  lane_.interpreter.start(sections);
  section_role_ = role;
  in_together_ = false;
  presses_done_ahead_ = 0;
  Outcome outcome;
  try {
    if (std::any_of(sections.begin(), sections.end(), [](auto& section) { return !section.steps->empty(); })) {
      co_await devices_.begin();
      co_await run_events();
      co_await devices_.conclude();
    }
  } catch (const StepFailure& failure) {
    outcome = {Verdict::failed, failure.what()};
  } catch (const language::Mistake& mistake) {
    outcome = {Verdict::failed,
               fmt::format("{}: {}", lane_.interpreter.last_step()->where.file_and_line(), mistake.what())};
  } catch (const Interrupted& interrupted) {
    outcome = {Verdict::error, interrupted.what(), true};
  } catch (const std::exception& error) {
    outcome = {Verdict::error, error.what()};
  }
  if (outcome.verdict == Verdict::failed && !lane_.past_failure && lane_.prompt.overran(lane_.station.now())) {
    outcome = {Verdict::error,
               outcome.message + "; the rig had kept the terminal waiting for longer than a prompt lasts"};
  }
  if (auto traffic = devices_.take_traffic(); !traffic.empty()) {
    records_.push_back({.depth = static_cast<int>(open_.size()),
                        .name = "recent traffic",
                        .started = lane_.station.now(),
                        .message = std::move(traffic)});
  }
  for (bool innermost = true; !open_.empty(); innermost = false)
    close_record(outcome.verdict, innermost ? outcome.message : "");
  if (outcome.verdict == Verdict::error) {
    lane_.gantry.release();
    lane_.prompt.forget();
  }
  lane_.past_failure = lane_.past_failure || outcome.verdict != Verdict::passed;
  previous_ = {};
  co_await devices_.end();
  co_return outcome;
}

Task<> StepRunner::run_events() {
  while (auto event = lane_.interpreter.next()) {
    in_together_ = in_together_ && lane_.interpreter.together_depth() > 0;
    if (event->kind == Interpreter::Event::Kind::leave) {
      close_record(Verdict::passed, "");
      continue;
    }
    open_record(*event);
    if (event->kind == Interpreter::Event::Kind::enter) continue;
    if (const auto* failure = std::get_if<language::Fail>(&event->action)) throw StepFailure(failure->message);
    if (const auto* note = std::get_if<language::Note>(&event->action)) {
      close_record(Verdict::passed, note->text);
      continue;
    }
    lane_.station.show_step(lane_.secrets().mask(event->name + " " + event->arguments));
    co_await act(std::move(event->action), records_.back());
    close_record(Verdict::passed, records_.back().message);
  }
  co_return {};
}

Task<> StepRunner::act(language::Action action, reports::StepRecord& record) {
  const bool together = lane_.interpreter.together_depth() > 0 && lane_.plan.has_gantry();
  Lookahead coming({action, together, std::exchange(in_together_, together)}, lane_.interpreter);
  if (const auto* keys = std::get_if<language::Press>(&action); keys != nullptr && presses_done_ahead_ > 0) {
    --presses_done_ahead_;
    record.message = "pressed in one stream with the step before";
    co_return {};
  }
  const auto pins_before = lane_.memory.pins;
  co_await prepare(coming);
  const bool holding = lane_.rules.needs_gantry(coming, 0);
  const bool keeps = lane_.gantry.held() && lane_.rules.follows_at_once(previous_, coming, 0);
  if (holding && !keeps) co_await take_turn(coming);
  previous_ = action;
  if (works_terminal(action)) co_await devices_.note_action();

  if (const auto* step = std::get_if<language::DeviceStep>(&action)) {
    co_await use_device(*step, holding, record);
  } else if (const auto* control = std::get_if<language::ControlStep>(&action)) {
    if (!holding) lane_.gantry.release();
    co_await controllers_.perform(*control, record);
  } else if (const auto* look = std::get_if<language::Look>(&action)) {
    const auto groups = co_await wait_for_screen(lane_, *look, holding, record);
    lane_.interpreter.capture(*look, groups);
  } else if (uses_touch_screen(action)) {
    co_await touch(coming, pins_before);
  } else if (std::holds_alternative<language::Press>(action)) {
    co_await press(coming);
  } else if (const auto* travel = std::get_if<language::Travel>(&action)) {
    const planning::GantryJob job{.terminal = lane_.terminal, .travel = *travel};
    co_await lane_.gantry.move(job);
    if (!travel->moves.empty()) note_input("gcode", lane_.station.now());
  } else {
    if (!holding && !(std::holds_alternative<language::Feed>(action) && lane_.prompt_is_running_out()))
      lane_.gantry.release();
    if (lane_.rules.leads_to_watch(coming, 0)) co_await lane_.gantry.go_to_viewpoint();
    if (const auto* servo = std::get_if<language::Feed>(&action)) co_await feed(*servo);
    if (const auto* supply = std::get_if<language::Power>(&action)) co_await power(*supply);
    if (const auto* pause = std::get_if<language::Wait>(&action)) co_await wait(pause->duration, coming);
  }
  co_return {};
}

Task<> StepRunner::use_device(const language::DeviceStep& step, bool holding, reports::StepRecord& record) {
  if (!holding) lane_.gantry.release();
  record.message = co_await devices_.perform(step);
  co_return {};
}

// What must be on disk before the action is written before asking for the gantry, so that it never waits for the disk.
Task<> StepRunner::prepare(Lookahead& coming) {
  const auto& action = coming.at(0)->action;
  for (presses_in_stream_ = 0; const auto* next = coming.at(presses_in_stream_); ++presses_in_stream_) {
    const auto* keys = std::get_if<language::Press>(&next->action);
    if (keys == nullptr || (presses_in_stream_ > 0 && (uses_touch_screen(action) || uses_touch_screen(next->action))))
      break;
    if (const auto refusal = lane_.memory.pins.refusal(*lane_.terminal, *keys)) {
      if (presses_in_stream_ == 0) throw RigError(*refusal);
      break;
    }
    lane_.memory.pins.will_press(*lane_.terminal, *keys);
  }
  if (const auto* touch = std::get_if<language::Touch>(&action)) lane_.memory.pins.will_touch(*lane_.terminal, *touch);
  // Even an expectation may send, through its reactions.
  if (works_terminal(action) || std::holds_alternative<language::DeviceStep>(action)) co_await mark_touched();
  co_return co_await lane_.store_pin_attempts();
}

Task<> StepRunner::mark_touched() {
  if (!touched_ && case_id_) co_await lane_.station.mark_touched(*case_id_);
  touched_ = true;
  co_return {};
}

Task<> StepRunner::take_turn(Lookahead& coming) {
  auto& planner = *lane_.memory.planner;
  planning::Turn turn;
  std::optional<common::Vec3> position;
  const auto length = lane_.rules.hold_length(coming);
  const auto foresee = [&](const planning::GantryJob& job) {
    if (!position) position = turn.first = planner.first_point(job);
    const auto planned = planner.plan(*position, job);
    turn.work += planned.duration();
    position = planned.end;
  };
  for (size_t i = 0; i < length; ++i) {
    const auto& action = coming.at(i)->action;
    if (uses_touch_screen(action)) {
      for (const auto& phase : touch_phases(*lane_.terminal, action)) {
        if (phase.look) {
          foresee({.terminal = lane_.terminal, .then_look = true});
          turn.work += coming.at(i)->together ? phase.look->timeout : typical_search;
          turn.watching = watch_before_yielding;
        }
        foresee(foreseen_job(*lane_.terminal, phase));
      }
      continue;
    }
    planning::GantryJob job{.terminal = lane_.terminal};
    if (const auto* keys = std::get_if<language::Press>(&action)) {
      job.keys = keys->keys;
    } else if (const auto* travel = std::get_if<language::Travel>(&action)) {
      job.travel = *travel;
    } else if (const auto* look = std::get_if<language::Look>(&action)) {
      job.then_look = true;
      const Seconds unyielding =
          coming.at(i)->together ? look->timeout : std::min(look->timeout, watch_before_yielding);
      turn.work += unyielding;
      turn.watching = std::max(0.0, std::min(look->timeout, watch_to_make_room_for) - unyielding);
    } else {
      turn.work += fixed_time(action);
      continue;
    }
    foresee(job);
  }
  if (!position) position = turn.first = planner.first_point({.terminal = lane_.terminal});
  turn.last = *position;
  turn.prompt_deadline = lane_.prompt.expiry(lane_.station.now()) - time_to_answer_a_prompt;
  co_await lane_.gantry.acquire(turn);
  refuse_if_prompt_expired();
  co_return {};
}

// Keys meant for one prompt could do anything on the next screen, such as showing a PIN as an amount.
void StepRunner::refuse_if_prompt_expired() const {
  if (lane_.past_failure || lane_.prompt.expiry(lane_.station.now()) > lane_.station.now()) return;
  throw RigError("the rig kept the terminal waiting for longer than a prompt lasts");
}

Task<> StepRunner::press(Lookahead& coming) {
  planning::GantryJob job{.terminal = lane_.terminal};
  for (size_t i = 0; i < presses_in_stream_; ++i) {
    const auto& step = std::get<language::Press>(coming.at(i)->action);
    job.keys.insert(job.keys.end(), step.keys.begin(), step.keys.end());
    job.secret = job.secret || step.secret;
    std::string spelt;
    for (const auto* key : step.keys) spelt += key->name;
    if (step.secret) lane_.memory.typed_secrets.push_back(spelt);
  }
  job.then_look = lane_.rules.leads_to_watch(coming, presses_in_stream_);
  presses_done_ahead_ = presses_in_stream_ - 1;
  const auto arrival = co_await lane_.gantry.move(job);
  const auto& last = job.keys.back()->name;
  lane_.prompt.input(arrival.first_press);
  note_input(last.size() == 1 ? "character" : last, arrival.pressed);
  co_return {};
}

Task<> StepRunner::feed(language::Feed feed) {
  refuse_if_prompt_expired();
  const bool was_in = std::exchange(lane_.memory.card_may_be_in, true);
  const Seconds expected_end = lane_.station.now() + fixed_time(feed);
  for (const int angle : feed.angles) co_await lane_.station.sweep(angle);
  lane_.prompt.kept_waiting(std::max(0.0, lane_.station.now() - expected_end));
  const auto& actions = lane_.terminal->feeder->actions;
  const auto out = actions.find("remove_card");
  lane_.memory.card_may_be_in = out != actions.end() && out->second.back() != feed.angles.back();
  const bool idle_sweep = feed.angles.size() == 1 && !was_in && !lane_.memory.card_may_be_in;
  if (!idle_sweep) note_input(lane_.memory.card_may_be_in ? "card in" : "card out", lane_.station.now());
  co_return {};
}

Task<> StepRunner::power(language::Power power) {
  for (const bool on : power.states) {
    if (on && power.states.size() > 1) co_await lane_.station.sleep(power.off_for);
    co_await lane_.station.switch_power(on);
  }
  note_input("power", lane_.station.now());
  lane_.prompt.forget();
  co_return {};
}

Task<> StepRunner::wait(Seconds duration, Lookahead& coming) {
  const Seconds end = lane_.station.now() + duration;
  if (!lane_.gantry.held() && lane_.rules.leads_to_watch(coming, 1)) {
    // The gantry works elsewhere meanwhile, and is due back when the wait ends.
    auto turn = turn_to_look(lane_);
    turn.earliest = turn.due = turn.deadline = end;
    turn.work = watch_before_yielding;
    turn.watching = watch_to_make_room_for - watch_before_yielding;
    co_await lane_.gantry.acquire(turn);
    co_await lane_.gantry.go_to_viewpoint();
    if (lane_.rules.is_watch(coming.at(1)->action)) lane_.came_late = lane_.station.now() - end;
  }
  co_return co_await lane_.station.sleep(std::max(0.0, end - lane_.station.now()));
}

void StepRunner::note_input(const std::string& name, Seconds time) {
  lane_.memory.last_input = time;
  lane_.memory.last_input_name = name;
  if (name != "secret") lane_.memory.secret_pad.reset();
  lane_.prompt.input(time);
}

void StepRunner::open_record(const Interpreter::Event& event) {
  const auto role = event.step != nullptr ? reports::StepRecord::Role::step : section_role_;
  records_.push_back({static_cast<int>(open_.size()), role, event.name, event.arguments,
                      event.step != nullptr ? event.step->where.file_and_line() : "", lane_.station.now()});
  open_.push_back(records_.size() - 1);
}

void StepRunner::close_record(Verdict verdict, const std::string& message) {
  auto& record = records_[open_.back()];
  open_.pop_back();
  record.seconds = lane_.station.now() - record.started;
  record.verdict = verdict;
  record.message = message;
}

std::map<std::string, double> StepRunner::measurements() const {
  auto all = controllers_.measurements();
  all.insert(devices_.measurements().begin(), devices_.measurements().end());
  return all;
}

std::vector<reports::StepRecord> StepRunner::take_records() {
  for (auto& record : records_) {
    for (auto* text : {&record.name, &record.arguments, &record.message}) *text = lane_.secrets().mask(*text);
  }
  return std::exchange(records_, {});
}

}  // namespace execution
