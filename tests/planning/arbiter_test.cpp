#include <catch2/catch.hpp>
#include <random>

#include "planning/delay_memory.hpp"
#include "planning/gantry_arbiter.hpp"
#include "planning/view_tracker.hpp"

namespace {

planning::Turn turn_at(int lane, double x, double work = 1) {
  return {.lane = lane, .first = {x, 0, 0}, .last = {x, 0, 0}, .work = work};
}

}  // namespace

TEST_CASE("the nearest turn that is due goes first, and one lane holds the gantry at a time") {
  planning::GantryArbiter arbiter;
  auto not_due = turn_at(0, 0);
  not_due.due = 5;
  for (const auto& turn : {not_due, turn_at(1, 200), turn_at(2, 100)}) arbiter.request(turn, 0);
  CHECK(arbiter.decide(0).granted == 2);
  CHECK_FALSE(arbiter.decide(1).granted);
  arbiter.release(2, 1);
  CHECK(arbiter.decide(1).granted == 1);
}

TEST_CASE("a turn is granted just in time to travel there") {
  planning::GantryArbiter arbiter;
  auto later = turn_at(0, 100);
  later.earliest = later.due = 10;
  arbiter.request(later, 0);
  const auto decision = arbiter.decide(0);
  CHECK_FALSE(decision.granted);
  CHECK(decision.ask_again == Approx(9.29).margin(0.01));
  CHECK(arbiter.decide(decision.ask_again).granted == 0);
}

TEST_CASE("a prompt that would expire goes before a cheaper turn, and makes a watch yield") {
  planning::GantryArbiter arbiter;
  auto urgent = turn_at(1, 200);
  urgent.prompt_deadline = 6;
  arbiter.request(turn_at(0, 0, 8), 0);
  arbiter.request(urgent, 0);
  CHECK(arbiter.decide(0).granted == 1);

  urgent.prompt_deadline = 30;
  arbiter.request(urgent, 2);
  arbiter.request(turn_at(0, 200), 2);
  arbiter.release(1, 2);
  REQUIRE(arbiter.decide(2).granted == 0);
  arbiter.request(urgent, 2);
  CHECK_FALSE(arbiter.must_yield(20));
  CHECK(arbiter.must_yield(29.5));
}

TEST_CASE("no lane starves, however cheap the others' turns are") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    planning::GantryArbiter arbiter;
    arbiter.request(turn_at(9, 5000), 0);
    double now = 0;
    for (int lane = 0; lane < 3; ++lane) arbiter.request(turn_at(lane, random() % 10), now);
    for (int granted = 0; (granted = arbiter.decide(now).granted.value()) != 9 && now < 100;) {
      now += 0.1 * (1 + random() % 30);
      arbiter.request(turn_at(granted, random() % 10), now);
    }
    CHECK(now < 24);
  }
}

TEST_CASE("a screen's delay is learnt from looks that came too early, and forgotten when it no longer holds") {
  planning::DelayMemory memory;
  CHECK(memory.forecast("approved").due == 0);
  memory.learn("approved", 4.0, 4.2);
  memory.learn("approved", 6.0, 9.0);
  CHECK(memory.forecast("approved").due == Approx(6.3));
  CHECK(memory.forecast("approved").earliest < 4.2);
  for (int i = 0; i < 12; ++i) memory.learn("approved", 0, 3.5);
  CHECK(memory.forecast("approved").due == 0);
}

TEST_CASE("a frame counts only if the gantry was out of a fixed camera's view, and known to be") {
  using planning::View;
  const language::Terminal terminal{.at = {100, 0},
                                    .camera = language::FixedCamera{.blocked_within = {{-10, 10}, {-10, 10}}}};
  planning::ViewTracker tracker;
  CHECK(tracker.view(terminal, 0, 0) == View::lost);
  tracker.at_rest({100, 0, 20}, 1);
  CHECK(tracker.view(terminal, 1, 2) == View::parked);
  tracker.moving({100, 0, 20}, {.path = {{{200, 0, 20}}, {{200, 50, 20}}}, .end_times = {1, 5}, .end = {200, 50, 20}},
                 2);
  CHECK(tracker.view(terminal, 2.9, 4) == View::crossed);
  CHECK(tracker.view(terminal, 3.5, 4) == View::clear);
  tracker.lost();
  tracker.at_rest({0, 0, 20}, 9);
  CHECK(tracker.view(terminal, 8, 10) == View::lost);
}
