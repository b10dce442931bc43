#include "planning/path_planner.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "planning/motion_time.hpp"
#include "tests/support/files.hpp"
#include "twin/workspace.hpp"

namespace {

using common::Vec3;

language::Rig reference_rig() {
  language::Diagnostics diagnostics;
  return language::load_rig(support::source_path("config/rigs/reference.yaml"), diagnostics);
}

// A rig as its files would give it, and the same things as the twin's judge knows them.
class RandomRig {
 public:
  explicit RandomRig(unsigned seed) : random_(seed) {
    rig.gantry = {.travel = {{-50, 500}, {-50, 400}}, .travel_z = {0, 80}, .safe_height = 45};
    for (int i = pick(3); i >= 0; --i) add_terminal({i * 150 + between(0, 20), between(200, 280)});
    for (int i = pick(3); i > 0; --i) {
      const common::Vec2 corner{between(0, 400), between(-30, 60)};
      rig.obstacles.push_back(
          {"post", common::Area{{0, between(1, 40)}, {0, between(1, 40)}}.moved(corner), between(1, 40)});
      truth.solids.push_back({rig.obstacles.back().area, rig.obstacles.back().top});
    }
  }

  int pick(size_t count) { return static_cast<int>(random_() % count); }

  language::Rig rig;
  twin::Obstacles truth;

 private:
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

  void add_terminal(common::Vec2 at) {
    auto model = std::make_shared<language::TerminalModel>();
    model->keypad = {{between(5, 12), between(5, 10)}, between(1, 4), 0.5, 0.08};
    const auto pitch = model->keypad.key_size + common::Vec2{between(2, 10), between(2, 8)};
    const double slope = between(-1, 2);
    const double base = between(8, 15);
    for (int row = 0; row < 4; ++row) {
      const double z = base - row * slope;
      model->heights.push_back({"case",
                                {{-15, 3 * pitch.x}, {-(row + 0.5) * pitch.y, -(row - 0.5) * pitch.y}},
                                z + between(0, model->keypad.travel)});
      for (int column = 0; column < 3; ++column) {
        model->keys.push_back({std::to_string(3 * row + column),
                               {column * pitch.x + between(-0.5, 0.5), -row * pitch.y, z + between(0, 0.5)}});
      }
    }
    model->heights.push_back({"display", {{-15, 3 * pitch.x}, {pitch.y / 2 + between(2, 15), 90}}, between(10, 40)});
    model->heights.push_back({"feeder", {{-10, 50}, {-190, -between(75, 120)}}, between(3, 35)});
    model->look_from = {between(-20, 70), between(-200, 60)};
    for (const auto& solid : model->heights) truth.solids.push_back({solid.area.moved(at), solid.top});
    for (const auto& key : model->keys) {
      truth.keys.push_back({key.name, key.at + Vec3{at.x, at.y, 0}, model->keypad.key_size, model->keypad.travel});
    }
    if (pick(5) == 0) model->heights.clear();
    rig.terminals.push_back({.name = std::to_string(rig.terminals.size()), .model = model, .at = at});
  }

  std::mt19937 random_;
};

}  // namespace

TEST_CASE("no path on a random rig touches anything, and each presses just its keys, as the twin judges") {
  for (unsigned seed = 1; seed <= 300; ++seed) {
    CAPTURE(seed);
    RandomRig random(seed);
    planning::PathPlanner planner(random.rig);
    std::vector<Vec3> polyline = {{400, 300, 79}};
    std::vector<std::string> wanted;
    for (int turn = 0; turn < 12; ++turn) {
      const auto& terminal = random.rig.terminals[random.pick(random.rig.terminals.size())];
      planning::GantryJob job{.terminal = &terminal, .then_look = random.pick(2) == 0, .park = random.pick(10) == 0};
      for (int presses = random.pick(5); presses > 0; --presses) {
        job.keys.push_back(&terminal.model->keys[random.pick(12)]);
        wanted.push_back(job.keys.back()->name);
      }
      for (const auto& move : planner.plan(polyline.back(), job).path) polyline.push_back(move.to);
    }
    const auto verdict = twin::judge_path(random.truth, polyline);
    for (const auto& collision : verdict.collisions)
      FAIL_CHECK(collision.cause << " at " << collision.at.x << ", " << collision.at.y << ", " << collision.at.z);
    REQUIRE(verdict.pressed == wanted);
  }
}

TEST_CASE("the tool hops low between keys, and at the safe height if no heights are given") {
  auto rig = reference_rig();
  const auto highest_between_keys = [&] {
    const auto& terminal = rig.terminals[0];
    double highest = 0;
    for (const auto& move :
         planning::PathPlanner(rig).plan({0, 258, 11.2}, {&terminal, {terminal.model->find_key("green")}}).path) {
      highest = std::max(highest, move.to.z);
    }
    return highest;
  };
  CHECK(highest_between_keys() == Approx(12.5));
  auto unmeasured = std::make_shared<language::TerminalModel>(*rig.terminals[0].model);
  unmeasured->heights.clear();
  rig.terminals[0].model = unmeasured;
  CHECK(highest_between_keys() == 24);
}

TEST_CASE("a key that needs a longer hold than braking gives gets a dwell") {
  auto rig = reference_rig();
  auto stiff = std::make_shared<language::TerminalModel>(*rig.terminals[0].model);
  const auto dwell = [&] {
    return planning::PathPlanner(rig).plan({0, 258, 11.2}, {rig.terminals.data(), {stiff->keys.data()}}).path[0].dwell;
  };
  rig.terminals[0].model = stiff;
  CHECK(dwell() == 0);
  stiff->keypad.hold = 0.3;
  CHECK(dwell() == Approx(0.22).margin(0.01));
}

TEST_CASE("unsafe moves are refused") {
  const auto [from, to, cause] = GENERATE(table<Vec3, Vec3, std::string>({
      {{0, 0, 30}, {400, 0, 30}, "travel"},
      {{0, 258, 15}, {0, 290, 15}, "display housing"},
      {{0, 258, 8}, {17, 258, 8}, "too close"},
      {{8, 258, 30}, {8, 258, 8}, "comes down"},
      {{0, 258, 30}, {0, 258, 6}, "past its full press"},
      {{-14, 100, 12}, {70, 100, 12}, "card feeder"},
  }));
  const auto violation = planning::HeightMap(reference_rig()).check(from, {{to}});
  REQUIRE(violation);
  CHECK_THAT(violation->cause, Catch::Contains(cause));
}

TEST_CASE("a plate out of reach is reported at its line in the rig file") {
  auto rig = reference_rig();
  rig.terminals[2].at.x = 270;
  language::Diagnostics diagnostics;
  planning::check_reach(rig, diagnostics);
  CHECK_THROWS_WITH(diagnostics.throw_if_any(),
                    Catch::Contains(rig.terminals[2].where.file_and_line()) && Catch::Contains("travel"));
}

TEST_CASE("planned times agree with those measured on GRBL") {
  const common::MachineLimits stock{{5000, 5000, 500}, {250, 250, 50}};
  CHECK(planning::path_time({-13, 0, 0}, {{{87, 0, 0}}}, stock) == Approx(1.523).margin(0.015));
  CHECK(planning::path_time({60, 230, 0}, {{{80, 230, 0}}, {{80, 250, 0}}, {{60, 250, 0}}, {{60, 230, 0}}}, stock) ==
        Approx(2.156).epsilon(0.03));
  CHECK(planning::path_time({0, 0, 12.5}, {{{0, 0, 8}, {}, 0.08}, {{0, 0, 12.5}}}, stock) ==
        Approx(1.509).margin(0.015));
}
