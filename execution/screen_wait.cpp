#include "execution/screen_wait.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "execution/screen_judge.hpp"
#include "execution/touch_evidence.hpp"

namespace execution {
namespace {

using common::format_duration;
using Outcome = Judgement::Outcome;

constexpr Seconds poll_interval = 0.2;

constexpr Seconds shortest_message = 2;  // Looking away for less than this hides nothing that a person could read.
constexpr Seconds longest_blocked_view = 120;

constexpr Seconds typical_longest_turn = 8;
constexpr int extra_frames_when_in_doubt = 5;
constexpr size_t pictures_kept = 4;

class ScreenWait {
 public:
  ScreenWait(Lane& lane, language::Look look, bool holding, reports::StepRecord& record)
      : lane_(lane),
        station_(lane.station),
        terminal_(*lane.terminal),
        look_(std::move(look)),
        holding_(holding),
        record_(record) {
    const auto& fixed = terminal_.camera;
    setup_ = {fixed ? fixed->corners : terminal_.model->corners, look_.region ? look_.region : terminal_.model->region,
              terminal_.language()};
    // Amounts differ from case to case, but the delay belongs to the kind of screen.
    screen_ = lane.memory.last_input_name + ">" + look_.pattern;
    std::erase_if(screen_, [](char c) { return c >= '0' && c <= '9'; });
    forecast_ = lane.memory.delays.forecast(screen_);
    input_ = lane.memory.last_input;
    frame_time_ =
        fixed ? fixed->setup.lag : lane.plan.rig->camera.lag;  // A first frame may wait for one to compare with.
    began_ = station_.now();
    next_frame_ = std::max(began_, input_ + terminal_.model->response);
    if (std::exchange(lane.came_late, 0) > shortest_message) unseen_ = "the camera came late";
  }

  Task<std::vector<std::string>> run() {
    if (holding_ && !terminal_.camera) {
      co_await lane_.gantry.go_to_viewpoint();
      began_ = station_.now();
    }
    began_ = std::max(began_, next_frame_);
    const auto prompt_before = lane_.prompt;
    for (int doubts = 0;;) {
      const auto frame = co_await next_frame();
      const auto reading = co_await station_.read(frame, setup_, look_.inquiry);
      auto judgement = judge(look_, reading);
      const bool late = frame.exposed >= began_ + look_.timeout;
      const bool in_doubt = judgement.outcome == Outcome::doubtful && ++doubts <= extra_frames_when_in_doubt;
      if (!late || judgement.outcome != Outcome::doubtful) doubts = 0;
      const bool decided = judgement.outcome == Outcome::met || judgement.outcome == Outcome::forbidden ||
                           judgement.outcome == Outcome::ambiguous || (late && !in_doubt);
      remember(frame, reading, decided);
      lane_.memory.pins.saw(terminal_, reading,
                            judgement.outcome == Outcome::met && !lane_.past_failure && !look_.to_touch);
      co_await lane_.store_pin_attempts();
      if (judgement.outcome == Outcome::met) {
        note_success(frame.exposed);
        sighting_ = {reading.located, frame.image.size()};
        co_return std::move(judgement.groups);
      }
      if (late) {
        // Alone on the rig, the wait would have taken its whole timeout too.
        lane_.prompt = prompt_before;
        lane_.prompt.kept_waiting(frame.exposed - began_ - look_.timeout);
      }
      if (decided) fail(judgement, reading);
      if (judgement.outcome == Outcome::not_met) last_miss_ = frame.exposed;
      next_frame_ = frame.exposed + (holding_ ? 0 : poll_interval);
      if (holding_ && !terminal_.camera) co_await yield_if_needed();
    }
  }

  const Sighting& sighting() const { return sighting_; }

 private:
  Task<Frame> next_frame() {
    if (terminal_.camera) return frame_from_fixed_camera();
    return frame_from_carriage();
  }

  Task<Frame> frame_from_carriage() {
    auto& gantry = lane_.gantry;
    if (!holding_ && !(gantry.at_viewpoint() && last_frame_ >= began_ + look_.timeout)) {
      const auto turn = polling_turn();
      co_await gantry.acquire(turn);
    }
    co_await gantry.go_to_viewpoint();
    const Seconds settled = gantry.arrived() + lane_.plan.rig->camera.settle;
    const Seconds ready = std::max({settled, next_frame_, station_.now()});
    const bool first_here = station_.now() < settled;
    const Seconds settling = first_here ? lane_.plan.rig->camera.settle : 0;
    if (ready - settling > station_.now()) co_await station_.sleep(ready - settling - station_.now());
    const Seconds look_began = station_.now();
    auto frame = co_await station_.expose(std::max(0.0, ready - look_began), std::max(gantry.arrived(), input_));
    // Further frames of a watch are the gantry waiting, not working.
    if (first_here || !holding_ || record_.pictures.empty()) gantry.note_look(look_began);
    const auto view = co_await station_.view(gantry.arrived());
    if (view != planning::View::clear) throw RigError("the gantry lost its position while the camera was looking");
    // Near the end of the wait, someone else's turn granted during the reading could make the last look late.
    const bool near_the_end = frame.exposed >= began_ + look_.timeout - typical_longest_turn;
    if (!holding_ && !near_the_end && !lane_.prompt_is_running_out()) gantry.release();
    co_return frame;
  }

  Task<Frame> frame_from_fixed_camera() {
    if (!holding_) lane_.gantry.release();
    const Seconds give_up = station_.now() + longest_blocked_view;
    while (station_.now() < give_up) {
      const Seconds asked = station_.now();
      const auto before = co_await station_.view(asked);
      if (before == planning::View::parked) co_await clear_the_view();
      if (before == planning::View::clear) {
        if (asked < next_frame_) co_await station_.sleep(next_frame_ - asked);
        auto frame = co_await station_.expose(0, input_);
        const auto after = co_await station_.view(frame.exposed);
        if (after == planning::View::clear) co_return frame;
      }
      if (before == planning::View::lost && !look_.stays)
        throw RigError("the gantry lost its position while the camera was watching");
      co_await station_.sleep(poll_interval / 2);
      lane_.prompt.kept_waiting(station_.now() - asked);
    }
    throw RigError(fmt::format("the gantry hid the display for {}", format_duration(longest_blocked_view)));
  }

  // Anyone else's turn moves the gantry away for nothing.
  Task<> clear_the_view() {
    auto turn = turn_to_look(lane_);
    turn.only_if_idle = true;
    if (!holding_) co_await lane_.gantry.acquire(turn);
    if (lane_.gantry.held()) co_await lane_.gantry.go_to_viewpoint();
    if (!holding_) lane_.gantry.release();
    co_return {};
  }

  planning::Turn polling_turn() {
    const Seconds now = station_.now();
    const Seconds settle = lane_.plan.rig->camera.settle;
    const Seconds end = began_ + look_.timeout;
    auto turn = turn_to_look(lane_);
    turn.earliest = std::min(std::max(next_frame_, input_ + forecast_.earliest), std::max(end, next_frame_)) - settle;
    turn.due = std::max(next_frame_, input_ + forecast_.due);
    // Any frame so far counts as a miss here, or a dark display would be looked at again and again as overdue.
    const bool looked = last_frame_ != -common::never;
    if (looked) turn.due = std::max(turn.due, last_frame_ + std::clamp((last_frame_ - began_) / 2, 0.5, 3.0));
    turn.due -= settle;
    auto prompt = lane_.prompt;
    prompt.screen_came_after(last_frame_);
    turn.deadline = std::max(turn.earliest, end);
    turn.prompt_deadline = std::max(turn.earliest, prompt.expiry(now) - time_to_look_and_answer);
    if (looked && turn.due + settle >= end - poll_interval) {
      // One more look would come just before the end, and need yet another just after it.
      turn.earliest = turn.due = turn.deadline = std::max(end, next_frame_) - settle;
      turn.prompt_deadline = std::max(turn.earliest, lane_.prompt.expiry(now) - time_to_look_and_answer / 2);
      next_frame_ = std::max(end, next_frame_);
    }
    return turn;
  }

  // Looking away is the lesser evil when another terminal's prompt is about to expire.
  Task<> yield_if_needed() {
    if (lane_.interpreter.together_depth() > 0 || station_.now() < lane_.gantry.arrived() + watch_before_yielding)
      co_return {};
    const bool yield = co_await station_.must_yield();
    if (!yield) co_return {};
    auto turn = turn_to_look(lane_);
    turn.deadline = began_ + look_.timeout;
    turn.prompt_deadline = std::max(turn.deadline, lane_.prompt.expiry(station_.now()) - time_to_look_and_answer / 2);
    turn.work = watch_before_yielding;
    co_await lane_.gantry.acquire(turn);
    co_return {};
  }

  void remember(const Frame& frame, const vision::Reading& reading, bool decided) {
    auto text = screen_text(reading);
    const bool changed = record_.pictures.empty() || text != last_text_;
    const Seconds gap = frame.exposed - (record_.pictures.empty() ? began_ : last_frame_) - frame_time_;
    if (!look_.stays && changed && gap > shortest_message && !record_.pictures.empty()) {
      unseen_ = fmt::format("the screen changed during {} when the gantry was needed elsewhere", format_duration(gap));
    } else if (!look_.stays && gap > shortest_message && record_.pictures.empty()) {
      unseen_ = "the camera came late";
    }
    frame_time_ = station_.now() - frame.exposed;
    last_frame_ = frame.exposed;
    last_text_ = std::move(text);
    if (!changed && !decided) return;
    if (!changed) record_.pictures.pop_back();
    if (record_.pictures.size() == pictures_kept) record_.pictures.erase(record_.pictures.begin());
    const auto shown =
        look_.secret ? frame.image
                     : with_places_marked(frame.image, reading.located, look_.goal == language::Look::Goal::present);
    record_.pictures.push_back(evidence(shown, frame.exposed, reading, lane_.secrets()));
    if (lane_.memory.secret_pad) hide_pad(record_.pictures.back(), *lane_.memory.secret_pad);
  }

  void note_success(Seconds seen) {
    if (last_miss_) lane_.prompt.screen_came_after(*last_miss_);
    if (holding_ && !terminal_.camera && !look_.stays && last_miss_) record_.watched = seen - began_;
    if (input_ < record_.started - terminal_.model->prompt_timeout) return;
    record_.response = seen - input_;
    lane_.memory.delays.learn(screen_, last_miss_ ? *last_miss_ - input_ : 0, seen - input_);
  }

  [[noreturn]] void fail(const Judgement& judgement, const vision::Reading& reading) const {
    const auto expected = describe_expectation(look_);
    auto screen = describe_screen(reading) + describe_located(look_, reading);
    if (look_.secret || lane_.memory.secret_pad) screen = without_digits(screen);
    if (judgement.outcome == Outcome::ambiguous) {
      throw RigError(fmt::format(
          "{} is ambiguous, so nothing was touched: {}; add a class, or a relation such as below", expected, screen));
    }
    if (judgement.outcome == Outcome::forbidden) {
      throw StepFailure(fmt::format("expected {}, but '{}' appeared: {}", expected, judgement.forbidden_text, screen));
    }
    const auto message = fmt::format("expected {} within {}, but {}", expected, format_duration(look_.timeout), screen);
    if (reading.camera_at_fault) throw RigError(message);
    if (judgement.outcome == Outcome::doubtful && reading.problem.empty())
      throw RigError(message + ", which stayed too unreadable to tell");
    if (!unseen_.empty())
      throw RigError(fmt::format("{}; a brief message may have been missed, as {}", message, unseen_));
    throw StepFailure(message);
  }

  Lane& lane_;
  Station& station_;
  const language::Terminal& terminal_;
  language::Look look_;
  bool holding_;
  reports::StepRecord& record_;
  vision::DisplaySetup setup_;
  std::string screen_;
  planning::DelayMemory::Forecast forecast_;
  Seconds input_ = 0;
  Seconds began_ = 0;       // The timeout counts from here.
  Seconds next_frame_ = 0;  // No frame is exposed before this.
  Seconds last_frame_ = -common::never;
  Seconds frame_time_ = 0;  // From the last exposure until its reading.
  std::optional<Seconds> last_miss_;
  std::string last_text_;
  std::string unseen_;  // Why part of the wait was not seen.
  Sighting sighting_;
};

}  // namespace

planning::Turn turn_to_look(Lane& lane) {
  constexpr Seconds typical_frame = 0.06;
  const auto viewpoint = lane.memory.planner->first_point({.terminal = lane.terminal, .then_look = true});
  return {.first = viewpoint, .last = viewpoint, .work = lane.plan.rig->camera.settle + typical_frame};
}

Task<std::vector<std::string>> wait_for_screen(Lane& lane, language::Look look, bool holding,
                                               reports::StepRecord& record) {
  ScreenWait wait(lane, std::move(look), holding, record);
  co_return co_await wait.run();
}

Task<Sighting> find_on_screen(Lane& lane, language::Look look, reports::StepRecord& record) {
  ScreenWait wait(lane, std::move(look), true, record);
  co_await wait.run();
  co_return wait.sighting();
}

}  // namespace execution
