#include <catch2/catch.hpp>
#include <random>

#include "planning/path_planner.hpp"
#include "tests/support/files.hpp"
#include "twin/bench.hpp"

namespace {

language::Rig touch_rig() {
  language::Diagnostics diagnostics;
  auto rig = language::load_rig(support::source_path("config/rigs/touch.yaml"), diagnostics);
  diagnostics.throw_if_any();
  return rig;
}

const common::Vec3 high_corner{0, 0, 50};

}  // namespace

TEST_CASE("any tap or drag, even one aimed past the display, touches the glass once and nothing else") {
  auto rig = touch_rig();
  if (GENERATE(false, true)) {
    auto unmeasured = std::make_shared<language::TerminalModel>(*rig.terminals[1].model);
    unmeasured->heights.clear();
    rig.terminals[1].model = unmeasured;
  }
  const auto truth = twin::load_bench(*rig.twin_bench).obstacles();
  planning::PathPlanner planner(rig);
  std::mt19937 random(7);
  std::uniform_real_distribution fraction(-0.2, 1.2);
  common::Vec3 at = high_corner;
  for (int trial = 0; trial < 300; ++trial) {
    planning::GantryJob job{.terminal = &rig.terminals[random() % 2], .then_look = random() % 2 == 0};
    for (size_t count = 1 + random() % 3; count > 0; --count) {
      job.gestures.push_back({{fraction(random), fraction(random)}});
      if (random() % 2 == 0) job.gestures.back().to = {fraction(random), fraction(random)};
    }
    std::vector<common::Vec3> points{at};
    for (const auto& move : planner.plan(at, job).path) points.push_back(at = move.to);
    const auto verdict = twin::judge_path(truth, points);
    CAPTURE(trial);
    REQUIRE(verdict.collisions.empty());
    REQUIRE(verdict.pressed.size() == job.gestures.size());
  }
}

TEST_CASE("a touch is refused where something stands on the glass, and G-code cannot break it") {
  using Catch::Contains;
  auto rig = touch_rig();
  rig.obstacles.push_back({"a clamp", {{38, 42}, {250, 266}}, 20});
  planning::PathPlanner planner(rig);
  const auto touch = [&](const planning::Gesture& gesture) {
    return planner.plan(high_corner, {.terminal = rig.terminals.data(), .gestures = {gesture}});
  };
  CHECK_NOTHROW(touch({{0.2, 0.5}}));
  CHECK_THROWS_WITH(touch({{0.5, 0.5}}), Contains("a clamp"));
  CHECK_THROWS_WITH(touch({{0.2, 0.5}, {{0.8, 0.5}}}), Contains("a clamp"));

  const planning::HeightMap map(rig);
  CHECK_THAT(map.check({20, 258, 24}, {{{20, 258, 9}}}).value().cause, Contains("past its full press"));
  CHECK_THAT(map.check({20, 258, 10}, {{{2, 258, 10}}}).value().cause, Contains("too close"));
}

TEST_CASE("a drag follows glass that is turned and slopes") {
  auto rig = touch_rig();
  auto model = std::make_shared<language::TerminalModel>(*rig.terminals[0].model);
  model->touch = {{20, 20, 16}, {20, -20, 12}, {-10, 20, 16}};  // Its top edge is on the right.
  REQUIRE_FALSE(model->touch->flaw());
  rig.terminals[0].model = model;
  const auto path =
      planning::PathPlanner(rig)
          .plan(high_corner, {.terminal = rig.terminals.data(), .gestures = {{{0.25, 0.5}, {{0.75, 0.5}}}}})
          .path;
  REQUIRE(path.size() >= 3);
  CHECK(path.end()[-3].to == common::Vec3{45, 268, 15});
  CHECK(path.end()[-2].to == common::Vec3{45, 248, 13});
  CHECK(path.back().to == common::Vec3{45, 248, 19.5});
}
