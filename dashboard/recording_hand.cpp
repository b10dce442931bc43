#include "dashboard/recording_hand.hpp"

#include <opencv2/core.hpp>

#include "common/text.hpp"
#include "dashboard/screen_privacy.hpp"
#include "execution/recovery.hpp"
#include "execution/screen_judge.hpp"
#include "execution/screen_wait.hpp"
#include "execution/step_runner.hpp"
#include "screens/picture.hpp"
#include "vision/rectify.hpp"

namespace dashboard {
namespace {

using execution::Task;

constexpr Seconds frame_interval = 0.2;
constexpr Seconds wait_for_next_character = 0.8;  // Looking after each one would send the gantry to and fro.
constexpr Seconds quiet_before_holding = 15;      // Longer than a bank takes, and shorter than a prompt lasts.
constexpr int frames_before_acting_blind = 8;

/// Enough of a frame to tell that the screen has changed, even if its text has not.
struct Glimpse {
  std::string text;
  cv::Mat thumbnail;

  bool like(const Glimpse& other) const {
    constexpr double noise = 30;
    // A narrow space comes and goes from frame to frame.
    const auto unspaced = [](std::string spaced) {
      std::erase(spaced, ' ');
      return spaced;
    };
    return unspaced(text) == unspaced(other.text) && !other.thumbnail.empty() &&
           cv::norm(thumbnail, other.thumbnail, cv::NORM_INF) < noise;
  }
};

class RecordingHand {
 public:
  RecordingHand(execution::Lane& lane, Recorder& recorder, bool hold_clock, std::function<bool()> interrupted)
      : lane_(lane),
        station_(lane.station),
        terminal_(*lane.terminal),
        recorder_(recorder),
        hold_clock_(hold_clock),
        interrupted_(std::move(interrupted)),
        display_{terminal_.camera ? terminal_.camera->corners : terminal_.model->corners, terminal_.model->region,
                 terminal_.language()},
        last_input_(station_.now()),
        last_news_(station_.now()) {}

  Task<> run() {
    recorder_.expect_pin(false);
    while (recorder_.mode() == Recorder::Mode::recording) {
      std::optional<std::string> problem;
      try {
        co_await turn();
      } catch (const execution::Interrupted&) {
        throw;
      } catch (const std::runtime_error& error) {
        problem = lane_.secrets().mask(error.what());
      }
      if (!problem) continue;
      recorder_.report_problem(*problem);
      pin_.clear();
      typing_ = false;
      lane_.gantry.release();
      show("");
      co_await station_.sleep(1);
    }
    co_return {};
  }

 private:
  // The screen is seen before each input, so that its checks stand in their place and a PIN prompt is known.
  Task<> turn() {
    if (recorder_.take_restart()) co_return co_await restart();
    const auto input = recorder_.next_input();
    if (input && (screen_known() || (typing_ && input->step.name == "type"))) {
      recorder_.take_input();
      co_return co_await obey(*input);
    }
    if (!input && typing_ && station_.now() < last_input_ + wait_for_next_character)
      co_return co_await station_.sleep(frame_interval / 4);
    typing_ = false;
    if (has_camera()) co_await look();
    const bool hold = hold_clock_ && station_.now() > last_news_ + quiet_before_holding;
    recorder_.show({.ready = true, .busy = !screen_known(), .clock_held = hold, .pin_digits = pin_.size()});
    if (hold) recorder_.await_work(interrupted_);
    co_return co_await station_.sleep(frame_interval);
  }

  void show(const std::string& doing) {
    recorder_.show({.ready = true, .busy = !doing.empty(), .doing = doing, .pin_digits = pin_.size()});
  }

  bool has_camera() const {
    const auto& rig = *lane_.plan.rig;
    return terminal_.camera || (terminal_.model->look_from && (rig.twin_bench || !rig.camera.source.empty()));
  }

  bool screen_known() const { return !has_camera() || settled_ || frames_ >= frames_before_acting_blind; }

  // A PIN's digits are only collected. The card's own PIN, or a wrong one, is then typed as a secret.
  Task<> obey(Input input) {
    const bool digit = input.key.size() == 1 && std::isdigit(static_cast<unsigned char>(input.key[0])) != 0;
    if (digit && (recorder_.pin_expected() || !pin_.empty())) {
      constexpr size_t longest_pin = 12;
      if (pin_.size() < longest_pin) pin_ += input.key;
      show("");
      co_return {};
    }
    const auto clicked = std::exchange(pin_, "");
    if (!clicked.empty() && input.key != "red" && input.key != "yellow" && input.step.name != "enter_pin") {
      WrittenStep pin{"enter_pin"};
      if (clicked != card_pin()) pin.value = Node::scalar("wrong");
      co_await carry_out(pin);
    }
    co_return co_await carry_out(input.step);
  }

  std::string card_pin() {
    std::string pin;
    if (terminal_.card)
      language::Diagnostics().attempt([&] { pin = lane_.interpreter.variables().text_of(terminal_.card->pin); });
    return std::string(common::trim(pin));
  }

  Task<> carry_out(WrittenStep step) {
    // Which digit it is stays untold: the prompt for a PIN may have gone unnoticed.
    show(step.name == "type" ? "type" : step.yaml());
    const auto steps = recorder_.file().read_back(step);
    const std::vector<language::Interpreter::Section> sections = {{"", &steps}};
    execution::StepRunner runner(lane_, std::nullopt);
    lane_.prompt.forget();
    const auto outcome = co_await runner.run(sections);
    lane_.past_failure = false;
    lane_.memory.secret_pad.reset();  // The person must see the pad to go on.
    forget_screen();
    if (outcome.interrupted) throw execution::Interrupted();
    if (outcome.verdict != reports::Verdict::passed) throw std::runtime_error("Not recorded: " + outcome.message);
    typing_ = step.name == "type";
    const auto pin = card_pin();
    recorder_.with_recording([&](Recording& recording) {
      // The checks after a number are those for all of it.
      if (recording.continues_typing(step)) finder_ = finder_before_input_;
      finder_before_input_ = finder_;
      recording.add_input(std::move(step), pin);
    });
    co_return {};
  }

  void forget_screen() {
    last_input_ = last_news_ = station_.now();
    glimpse_ = accepted_ = {};
    settled_ = false;
    frames_ = 0;
  }

  Task<> restart() {
    show("bringing the terminal back to its idle screen");
    pin_.clear();
    recorder_.with_recording([](Recording& recording) { recording = {}; });
    finder_ = finder_before_input_ = {};
    const auto result = co_await execution::recover(lane_);
    lane_.past_failure = false;
    lane_.memory.pins.new_case();
    forget_screen();
    if (result.verdict != reports::Verdict::passed) throw std::runtime_error(result.message);
    co_return {};
  }

  Task<> look() {
    ++frames_;
    const auto turn = execution::turn_to_look(lane_);
    if (!lane_.gantry.held()) co_await lane_.gantry.acquire(turn);
    if (!lane_.gantry.at_viewpoint()) co_await lane_.gantry.go_to_viewpoint();
    const Seconds still = lane_.gantry.arrived() + lane_.plan.rig->camera.settle;
    const Seconds ready = std::max(still, last_input_ + terminal_.model->response);
    const auto frame = co_await station_.expose(std::max(0.0, ready - station_.now()), lane_.gantry.arrived());
    const screens::Inquiry only_text;
    const auto reading = co_await station_.read(frame, display_, only_text);
    const auto view = co_await station_.view(lane_.gantry.arrived());
    if (view == planning::View::lost) throw execution::RigError("the gantry lost its position");
    lane_.memory.pins.saw(terminal_, reading, false);
    co_await lane_.store_pin_attempts();
    note(frame, reading);
    co_return {};
  }

  // Two frames alike make a screen, so that one caught in the middle of a redraw offers nothing.
  void note(const execution::Frame& frame, const vision::Reading& reading) {
    const Glimpse glimpse{execution::screen_text(reading), vision::resized(frame.image, {32, 24})};
    const bool at_rest = glimpse.like(std::exchange(glimpse_, glimpse)) && reading.problem.empty();
    if (!at_rest || glimpse.like(accepted_)) return;
    accepted_ = glimpse;
    settled_ = true;
    last_news_ = station_.now();
    SeenScreen seen{.reading = reading, .since_input = frame.exposed - last_input_};
    if (terminal_.model->touch && display_.corners)
      seen.parsed = recorder_.parse(screens::rectify(frame.image, *display_.corners).picture, display_.language);
    // Only a change of prompt overrules what the person has ticked.
    const bool asks_for_pin = mentions_pin(glimpse.text);
    if (std::exchange(asked_for_pin_, asks_for_pin) != asks_for_pin) recorder_.expect_pin(asks_for_pin);
    if (!recorder_.pin_expected()) pin_.clear();
    auto checks = finder_.advance(seen, lane_.secrets());
    recorder_.with_recording([&](Recording& recording) { recording.offer(std::move(checks)); });
  }

  execution::Lane& lane_;
  execution::Station& station_;
  const language::Terminal& terminal_;
  Recorder& recorder_;
  bool hold_clock_;
  std::function<bool()> interrupted_;
  vision::DisplaySetup display_;
  CheckFinder finder_;
  CheckFinder finder_before_input_;
  Glimpse glimpse_;   // Of the last frame.
  Glimpse accepted_;  // Of the last screen.
  Seconds last_input_;
  Seconds last_news_;
  int frames_ = 0;  // Since the last input.
  bool settled_ = false;
  bool typing_ = false;
  bool asked_for_pin_ = false;
  std::string pin_;
};

}  // namespace

Task<execution::JobResult> record_on(execution::Lane& lane, Recorder& recorder, bool hold_clock,
                                     std::function<bool()> interrupted) {
  RecordingHand hand(lane, recorder, hold_clock, std::move(interrupted));
  co_await hand.run();
  co_return execution::JobResult();
}

}  // namespace dashboard
