#include "twin/workspace.hpp"

#include <catch2/catch.hpp>

#include "twin/random.hpp"

namespace twin_tests {
namespace {

using twin::Vec3;
using Names = std::vector<std::string>;

/// Two keys with their tops at 11, in a case at 9, before a housing at 20.
twin::Obstacles small_keypad() {
  return {{{{{-15, 55}, {-20, 25}}, 9}, {{{-15, 55}, {25, 85}}, 20}},
          {{"1", {0, 0, 8}}, {"2", {17, 0, 8}}},
          twin::Box{{-30, -30, 0}, {100, 100, 60}}};
}

twin::Stroke stroke_between(Vec3 from, Vec3 to, common::Seconds start, double speed) {
  const double length = (to - from).length();
  return {from, (to - from) * (1 / length), length, start, speed};
}

}  // namespace

TEST_CASE("safe paths press their keys and hit nothing") {
  const auto [what, path, pressed] = GENERATE(table<std::string, std::vector<Vec3>, Names>({
      {"a plain press", {{0, 0, 24}, {0, 0, 8}, {0, 0, 24}}, {"1"}},
      {"off centre", {{3.5, 3.5, 24}, {3.5, 3.5, 8.4}, {3.5, 3.5, 24}}, {"1"}},
      {"a sloped hop",
       {{0, 0, 24}, {0, 0, 8}, {0, 0, 11}, {4, 0, 12.5}, {13, 0, 12.5}, {17, 0, 11}, {17, 0, 8}, {17, 0, 24}},
       {"1", "2"}},
      {"released in between", {{0, 0, 24}, {0, 0, 8}, {0, 0, 11}, {0, 0, 8}, {0, 0, 24}}, {"1", "1"}},
      {"not released in between", {{0, 0, 24}, {0, 0, 8}, {0, 0, 10}, {0, 0, 8}, {0, 0, 24}}, {"1"}},
      {"too shallow", {{0, 0, 24}, {0, 0, 8.6}, {0, 0, 24}}, {}},
      {"aborted on the slope", {{-9, 0, 12.5}, {-4, 0, 12.5}, {-1, 0, 11.4}, {-1, 0, 24}, {50, 0, 24}}, {}},
      {"just clear of the housing", {{30, 0, 21.46}, {30, 90, 21.46}}, {}},
      {"past the housing's edge", {{-20, 23.9, 21.1}, {60, 23.9, 21.1}}, {}},
  }));
  INFO(what);
  const twin::PathVerdict verdict = twin::judge_path(small_keypad(), path);
  CHECK(verdict.pressed == pressed);
  CHECK(verdict.collisions.empty());
}

TEST_CASE("each incident counts as one collision, with its cause") {
  const auto [path, cause] = GENERATE(table<std::vector<Vec3>, std::string>({
      {{{8, 10, 24}, {8, 10, 8}, {8, 10, 24}}, "1.5 mm"},
      {{{0, 0, 24}, {0, 0, 7.4}, {0, 0, 24}}, "past its travel"},
      {{{0, 0, 24}, {0, 0, 8}, {1, 0, 8}, {1, 0, 24}}, "sideways"},
      {{{1, 0, 24}, {0, 0, 8}, {0, 0, 24}}, "sideways"},
      {{{0, 0, 24}, {-40, 0, 24}, {0, 0, 24}}, "frame"},
      {{{30, 0, 21.4}, {30, 90, 21.4}}, "1.5 mm"},
      {{{-20, 24, 21}, {60, 24, 21}}, "1.5 mm"},
      {{{-10, 0, 12}, {8, 0, 12}}, "1.5 mm"},
      {{{-4, 0, 12.5}, {0, 0, 11.2}, {4, 0, 12.5}, {9, 0, 12.5}}, "without pressing"},
      {{{0, 0, 24}, {0, 0, 8}, {0, 0, 11}, {8, 0, 12.5}}, "1.5 mm"},
  }));
  const twin::PathVerdict verdict = twin::judge_path(small_keypad(), path);
  INFO(cause << ", from x " << path.front().x);
  REQUIRE(verdict.collisions.size() == 1);
  CHECK_THAT(verdict.collisions.front().cause, Catch::Contains(cause));
}

TEST_CASE("a key entered at a slant does not register, and separate incidents count apart") {
  const auto verdict = twin::judge_path(small_keypad(), {{1, 0, 24}, {0, 0, 8}, {0, 0, 24}, {8, 9, 24}, {8, 9, 9}});
  CHECK(verdict.pressed.empty());
  CHECK(verdict.collisions.size() == 2);
}

TEST_CASE("a key needs 80 ms near full press, moving or not") {
  const auto [speed, pause, registers_at] = GENERATE(table<double, double, double>({
      {20, 0, 0},  // 50 ms in the band.
      {20, 0.029, 0},
      {20, 0.031, 0.255},
      {10, 0, 0.43},
  }));
  twin::Workspace workspace(small_keypad());
  const twin::Stroke down = stroke_between({0, 0, 12}, {0, 0, 8}, 0, speed);
  workspace.follow(down);
  workspace.follow(stroke_between({0, 0, 8}, {0, 0, 12}, down.end() + pause, speed));
  workspace.rest_until(9);
  const auto presses = workspace.take_presses();
  CHECK(presses.size() == (registers_at > 0 ? 1 : 0));
  if (!presses.empty()) CHECK(presses.front().time == Approx(registers_at));
}

TEST_CASE("the verdict on a random path is the same when it is cut finely") {
  size_t collisions = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    twin::Random random(seed, "path");
    std::vector<Vec3> path{{0, 0, 30}};
    std::vector<Vec3> fine = path;
    for (int leg = 0; leg < 6; ++leg) {
      const Vec3 from = path.back();
      Vec3 to{random.between(-8, 25), random.between(-8, 28), random.between(7, 24)};
      if (random.below(2) == 0) to = {from.x, from.y, to.z};
      path.push_back(to);
      for (int piece = 1; piece <= 400; ++piece) fine.push_back(from + (to - from) * (piece / 400.0));
    }
    INFO("seed " << seed);
    const size_t count = twin::judge_path(small_keypad(), path).collisions.size();
    CHECK(twin::judge_path(small_keypad(), fine).collisions.size() == count);
    collisions += count;
  }
  CHECK(collisions > 100);
}

}  // namespace twin_tests
