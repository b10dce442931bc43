#include "tests/benchmarks/baseline.hpp"

#include <fmt/core.h>

#include "execution/screen_judge.hpp"

namespace {

constexpr common::Seconds poll_interval = 0.2;
constexpr common::Seconds reading_time = 0.1;
constexpr int crossing_feed = 10000;
constexpr int pressing_feed = 800;

protocols::LinkListener collect_into(std::string& received) {
  return {[] {}, [&received](const std::string& bytes) { received += bytes; },
          [](const std::string& cause) { throw std::runtime_error(cause); }};
}

}  // namespace

Baseline::Baseline(const execution::RunPlan& plan, uint64_t seed)
    : plan_(plan), twin_(plan.rig.value().twin_bench.value(), seed) {
  twin_.gantry_link()->open(collect_into(from_gantry_));
  twin_.feeder_link()->open(collect_into(from_feeders_));
  await(from_gantry_, "unlock");
  twin_.gantry_link()->write("$H\n");
  await(from_gantry_, "ok");
  position_ = twin_.tool();
  move({position_.x, position_.y, plan.rig->gantry.safe_height}, pressing_feed);
}

void Baseline::pass(common::Seconds duration) {
  const auto end = now_ + duration;
  while (now_ < end) twin_.advance_to(now_ = std::min(end, std::max(twin_.next_event(), now_ + 1e-6)));
}

// Returns what came before the text.
std::string Baseline::await(std::string& received, std::string_view text) {
  for (const auto give_up = now_ + 60; received.find(text) == std::string::npos; pass(0.001)) {
    if (now_ > give_up) throw std::runtime_error(fmt::format("no '{}' in '{}'", text, received));
  }
  auto before = received.substr(0, received.find(text));
  received.erase(0, before.size() + text.size());
  return before;
}

bool Baseline::reports_position(common::Vec3 machine) {
  twin_.gantry_link()->write("?");
  await(from_gantry_, "MPos:");
  const auto next_is = [&](std::string_view ending, double wanted) {
    return std::abs(std::stod(await(from_gantry_, ending)) - wanted) < 0.05;
  };
  const bool x = next_is(",", machine.x);
  const bool y = next_is(",", machine.y);
  return next_is(">", machine.z) && x && y;
}

void Baseline::move(common::Vec3 to, int feed_mm_per_min) {
  if (std::exchange(position_, to) == to) return;
  const auto machine = to - plan_.rig->gantry.zero;
  twin_.gantry_link()->write(
      fmt::format("G1 F{} X{:.3f} Y{:.3f} Z{:.3f}\n", feed_mm_per_min, machine.x, machine.y, machine.z));
  await(from_gantry_, "ok");
  // As published: to a tenth of a millimetre, and with a second query, for its log, before each pause.
  while (!reports_position(machine)) {
    reports_position(machine);
    pass(poll_interval);
  }
}

void Baseline::press(const language::Terminal& terminal, const language::Key& key) {
  const auto [x, y] = terminal.at + key.at.xy();
  move({x, y, plan_.rig->gantry.safe_height}, crossing_feed);
  move({x, y, key.at.z}, pressing_feed);
  move({x, y, plan_.rig->gantry.safe_height}, pressing_feed);
}

std::vector<std::string> Baseline::see(const language::Terminal& terminal, const language::Look& look) {
  const auto& model = *terminal.model;
  const auto [x, y] = terminal.at + model.look_from.value();
  if (position_.xy() != common::Vec2{x, y}) {
    move({x, y, plan_.rig->gantry.safe_height}, crossing_feed);
    pass(plan_.rig->camera.settle);
  }
  for (const auto give_up = now_ + look.timeout; now_ < give_up;) {
    cv::Mat frame;
    twin_.carriage_camera()->capture([&](protocols::Capture capture) { frame = std::move(capture.image); });
    while (frame.empty()) pass(0.001);
    pass(reading_time);
    auto judgement =
        execution::judge(look, reader_.read_display(frame, {model.corners, model.region, terminal.language()}));
    if (judgement.outcome == execution::Judgement::Outcome::met) return std::move(judgement.groups);
  }
  throw std::runtime_error("the baseline did not see " + look.pattern);
}

common::Seconds Baseline::run_case(const execution::PlannedCase& planned, const language::Terminal& terminal) {
  const auto began = now_;
  auto interpreter = plan_.interpreter(planned.suite, &planned, &terminal);
  interpreter.start({{"", &planned.suite->setup}, {"", &planned.source->steps}, {"", &planned.suite->teardown}});
  while (const auto event = interpreter.next()) {
    if (const auto* keys = std::get_if<language::Press>(&event->action)) {
      for (const auto* key : keys->keys) press(terminal, *key);
    } else if (const auto* look = std::get_if<language::Look>(&event->action)) {
      interpreter.capture(*look, see(terminal, *look));
    } else if (const auto* feed = std::get_if<language::Feed>(&event->action)) {
      for (const int angle : feed->angles) {
        twin_.feeder_link()->write(fmt::format("{} {}\n", terminal.feeder.value().servo, angle));
        await(from_feeders_, "ok");
      }
    } else if (const auto* wait = std::get_if<language::Wait>(&event->action)) {
      pass(wait->duration);
    }
  }
  return now_ - began;
}
