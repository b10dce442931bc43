#include "tests/reports/sample_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>

namespace samples {
namespace {

using reports::CaseRecord;
using reports::Seconds;
using reports::Verdict;
using Activity = reports::GantrySpan::Activity;
using Kind = reports::RigEvent::Kind;

struct Scenario {
  const char* suite;
  const char* name;
  const char* tag;
  const char* result;
};

constexpr std::array<Scenario, 6> scenarios{{{"Purchases", "Chip and PIN", "smoke", "Approved"},
                                             {"Purchases", "Corrected amount", "keypad", "Approved"},
                                             {"Purchases", "Over the floor limit", "smoke", "Approved"},
                                             {"Refusals", "Wrong PIN", "pin", "Wrong PIN"},
                                             {"Refusals", "Declined by the bank", "host", "Declined"},
                                             {"Refusals", "Cancelled at the PIN prompt", "pin", "Cancelled"}}};

struct Lane {
  reports::TerminalInfo terminal;
  Seconds bank_delay = 0;
  Seconds ready = 0;
  std::optional<CaseRecord> record;
  std::optional<CaseRecord> retry;
  int stage = 0;
};

/// Gives the gantry, a stage of a purchase at a time, to the terminal that has waited longest.
class PurchaseMaker {
 public:
  PurchaseMaker(const std::filesystem::path& folder, const PurchaseRun& run)
      : run_(run), random_(run.seed), journal_(reports::Journal::create(folder, info(), run.limits)) {}

  void write() {
    for (;;) {
      auto& lane = *std::min_element(lanes_.begin(), lanes_.end(), [](auto& a, auto& b) { return a.ready < b.ready; });
      if (lane.ready == common::never) break;
      now_ = std::max(now_, lane.ready);
      if (lane.record || begin(lane)) advance(lane);
    }
    journal_.set_status({reports::RunStatus::State::finished, now_ + 2, {{"collisions", 0}, {"charges", charges_}}});
  }

 private:
  reports::RunInfo info() const {
    reports::RunInfo info{.rig = "twin", .simulated = true, .seed = run_.seed};
    for (const auto& lane : lanes_) info.terminals.push_back(lane.terminal);
    for (const auto& scenario : scenarios) info.cases.push_back({scenario.suite, scenario.name});
    return info;
  }

  double uniform() { return std::uniform_real_distribution()(random_); }

  bool begin(Lane& lane) {
    if (!lane.retry && begun_ == run_.cases) {
      lane.ready = common::never;
      return false;
    }
    const auto id = lane.retry ? lane.retry->id : begun_++;
    const auto& scenario = scenario_of(id);
    lane.record = {.id = id,
                   .attempt = lane.retry ? 2 : 1,
                   .key = scenario.name,
                   .suite = scenario.suite,
                   .name = scenario.name,
                   .source = "payments.yaml:12",
                   .tags = {scenario.tag},
                   .terminal = lane.terminal.name,
                   .model = lane.terminal.model,
                   .software = lane.terminal.software,
                   .started = now_};
    lane.record->steps.push_back(
        {.name = "purchase", .arguments = amount(id), .source = "payments.yaml:14", .started = now_});
    lane.retry.reset();
    lane.stage = 0;
    journal_.begin_case(*lane.record);
    return true;
  }

  static const Scenario& scenario_of(int64_t id) { return scenarios[(id + id / 6) % scenarios.size()]; }
  static std::string amount(int64_t id) { return fmt::format("{},{}0", 5 + id % 40, id % 10); }

  void advance(Lane& lane) {
    const auto id = lane.record->id;
    switch (lane.stage++) {
      case 0:
        press(lane, "type", amount(id), 3.6);
        see(lane, "Amount " + amount(id), 0.3, 0);
        break;
      case 1:
        press(lane, "press", "green", 1.1);
        see(lane, "Enter PIN", 0.9, 0.4);
        break;
      default:
        press(lane, "enter_pin", "", 4.2);
        const double drift = &lane == &lanes_[1] ? run_.drift_seconds * id / run_.cases : 0;
        see(lane, scenario_of(id).result, lane.bank_delay + drift, 1.2);
        finish(lane);
    }
    lane.ready = now_ + 2 + uniform();
  }

  void hold(const Lane& lane, Activity activity, Seconds seconds) {
    if (seconds > 0) journal_.add({lane.terminal.name, activity, now_, seconds});
    now_ += seconds;
  }

  reports::StepRecord& add_step(Lane& lane, const char* name, const std::string& arguments, Seconds started) {
    auto& steps = lane.record->steps;
    steps.push_back({.depth = 1,
                     .name = name,
                     .arguments = arguments,
                     .source = fmt::format("keywords.yaml:{}", 20 + steps.size()),
                     .started = started,
                     .seconds = now_ - started});
    return steps.back();
  }

  void press(Lane& lane, const char* name, const std::string& keys, Seconds seconds) {
    const auto started = now_;
    hold(lane, Activity::travel, 1.5 + uniform());
    hold(lane, Activity::press, seconds);
    add_step(lane, name, keys, started);
  }

  void see(Lane& lane, const std::string& text, Seconds delay, Seconds watched) {
    const auto started = now_;
    hold(lane, Activity::travel, 1.2);
    hold(lane, Activity::wait, watched);
    hold(lane, Activity::look, 0.6);
    auto& step = add_step(lane, "see", text, started);
    step.pictures.push_back({now_, text, std::string(run_.picture_bytes, 'j')});
    step.response = delay * (0.85 + 0.4 * uniform() * uniform());
    step.watched = watched;
  }

  void upset(Lane& lane) {
    auto& record = *lane.record;
    auto& step = record.steps.back();
    const double kind = uniform();
    step.verdict = kind < 0.75 ? Verdict::failed : Verdict::error;
    if (step.verdict == Verdict::error) {
      step.message = "the camera gave no new frame for 5 s";
      journal_.add({now_, Kind::fault, "camera", step.message});
      journal_.add({now_ + 5, Kind::recovered, "camera", "frames arrive again"});
    } else if (kind < 0.15) {
      step.pictures.back().text = "";
      step.message = fmt::format("expected '{}' within 20 s, but the display was blank", step.arguments);
      journal_.add({now_, Kind::crash, record.terminal, "no answer to any key; cycling its power"});
      journal_.add({now_ + 41, Kind::recovered, record.terminal, "back at its idle screen"});
    } else {
      step.pictures.back().text = fmt::format("No connection\n{} EUR", amount(record.id));
      step.message = fmt::format("expected '{}' within 20 s, but read 'No connection | {} EUR'", step.arguments,
                                 amount(record.id));
      if (record.attempt == 1 && kind < 0.35) lane.retry = record;
    }
    record.verdict = record.steps.front().verdict = step.verdict;
    record.message = step.message;
  }

  void finish(Lane& lane) {
    auto& record = *lane.record;
    if (uniform() < run_.trouble_share) upset(lane);
    record.seconds = record.steps.front().seconds = now_ - record.started;
    charges_ += record.verdict == Verdict::passed && record.suite == "Purchases";
    journal_.finish_case(record);
    lane.record.reset();
  }

  PurchaseRun run_;
  std::mt19937_64 random_;
  std::array<Lane, 3> lanes_{{{{"left", "dot-matrix", "2.4.1"}, 3.1},
                              {{"middle", "colour-tft", "5.0.3"}, 2.2},
                              {{"right", "touch", "1.9.0"}, 1.6}}};
  reports::Journal journal_;
  Seconds now_ = 0;
  int64_t begun_ = 0;
  int64_t charges_ = 0;
};

}  // namespace

void write_journal(const std::filesystem::path& folder, const PurchaseRun& run) {
  PurchaseMaker(folder, run).write();
}

CaseRecord logging_case(int64_t id, int steps) {
  const auto name = fmt::format("Case {}", id);
  CaseRecord record{.id = id, .key = name, .suite = "Logging", .name = name, .source = "logging.yaml:3"};
  for (int i = 0; i < steps; ++i) {
    const auto text = fmt::format("Line {} of case {}", i, id);
    record.steps.push_back({.name = "log", .arguments = text, .source = "logging.yaml:5", .message = text});
  }
  return record;
}

}  // namespace samples
