#include <catch2/catch.hpp>
#include <deque>
#include <limits>
#include <numeric>
#include <random>
#include <sstream>

#include "protocols/grbl_stream.hpp"
#include "tests/protocols/grbl_bench.hpp"

using Catch::Contains;
using protocols::GrblDriver;

namespace {

/// Presses keys 17 mm apart, hopping low between them.
common::Path key_presses(int count) {
  common::Path path;
  for (int key = 0; key < count; ++key) {
    const double x = 261.125 - 17 * (key % 5);
    path.push_back({{x, 273.375, 52}});
    path.push_back({.to = {x, 273.375, 50}, .feed_mm_per_min = 400, .dwell = 0.1});
    path.push_back({{x, 273.375, 52}});
  }
  return path;
}

}  // namespace

TEST_CASE("G-code is short, in machine coordinates, and ends in a sync of its own") {
  const common::Vec3 zero{100, 100, 10};
  using Lines = std::vector<protocols::GcodeLine>;
  CHECK(protocols::path_to_gcode({1, 1, 1}, {{{100, 99.9999, 0}}, {{100, 100, 0}}, {{1e-7, 100, 0.25}, 300.0}}, zero) ==
        Lines{{"G53G0X0Y0Z-10", true}, {"G53G1X-100Z-9.75F300"}, {"G4P0"}});
  CHECK(protocols::path_to_gcode(zero, {{.to = zero, .dwell = 0.08}, {.to = {100, 100, 12}, .dwell = 1}}, zero) ==
        Lines{{"G4P0.08"}, {"G53G0Z2", true}, {"G4P1"}});
  const auto longest = protocols::path_to_gcode({}, {{{-555555.555, -555555.555, -555555.555}, 999999.999}}, {});
  CHECK(longest.value_or(Lines{}).at(0).text.size() < 79);
}

TEST_CASE("A path with an impossible number sends none of its moves") {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<common::Move> bad_moves{{{nan, 0, 0}}, {{0, 1e30, 0}}, {{}, 0.0}, {{}, nan}, {.dwell = -1}};
  for (const common::Move& bad : bad_moves) {
    GrblBench bench(twin::GrblVersion::v1_1h, false);
    bench.connect();
    bench.run({{{260, 270, 55}}, bad});
    CHECK_THAT(bench.fault(), Contains("impossible"));
    CHECK_THAT(bench.sent, !Contains("G53"));
  }
}

TEST_CASE("Arrival is reported after the last step, and within 15 ms of it") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), true);
  bench.connect();
  bench.sent.clear();
  bench.run(key_presses(5), 20);
  bench.expect<GrblDriver::Arrived>();
  CHECK(bench.distance_to(key_presses(5).back().to) < 0.02);
  CHECK(bench.now - bench.last_motion == Approx(0.008).margin(0.007));
  CHECK(std::count(bench.sent.begin(), bench.sent.end(), '?') == 1);

  bench.sent.clear();
  CHECK(bench.driver.next_deadline() == common::never);
  bench.pass(3600);
  CHECK(bench.sent.empty());
}

TEST_CASE("Long random paths fill the receive buffer but never overflow it") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false);
  bench.connect();
  std::deque<size_t> unanswered;
  size_t most_bytes = 0;
  bench.tamper_with_commands = [&](std::string& bytes) {
    std::istringstream lines(bytes);
    for (std::string line; std::getline(lines, line) && !lines.eof();) unanswered.push_back(line.size() + 1);
    most_bytes = std::max(most_bytes, std::accumulate(unanswered.begin(), unanswered.end(), size_t{0}));
  };
  bench.tamper_with_replies = [&](std::string& bytes) {
    for (size_t at = 0; (at = bytes.find("ok\r", at)) != std::string::npos; ++at) unanswered.pop_front();
  };
  std::mt19937 random(11);
  std::uniform_real_distribution<double> offset(-20, 0);
  for (int round = 0; round < 8; ++round) {
    common::Path path(1 + random() % 120);
    for (common::Move& move : path)
      move.to = GrblBench::start + common::Vec3{offset(random), offset(random), -round * 1.0};
    bench.run(path);
    bench.expect<GrblDriver::Arrived>();
    REQUIRE(bench.distance_to(path.back().to) < 0.02);
  }
  CHECK(most_bytes > 110);
  CHECK(most_bytes <= 127);
}

TEST_CASE("A slow move or a long dwell may take far longer than expected") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false);
  bench.connect();
  const common::Seconds start = bench.now;
  bench.run({{.to = {260, 280, 55}, .feed_mm_per_min = 20, .dwell = 15}}, 0.1);
  bench.expect<GrblDriver::Arrived>();
  CHECK(bench.now - start == Approx(45).margin(0.2));
}

TEST_CASE("A host that was itself held up does not blame the controller") {
  GrblBench bench(twin::GrblVersion::v1_1h, false);
  bench.connect();
  bench.run(key_presses(1), 2);
  bench.grbl.receive(bench.driver.take_output());
  bench.grbl.advance_to(bench.now += 100);
  bench.driver.tick(bench.now);
  bench.driver.received(bench.grbl.take_output(), bench.now);
  CHECK_NOTHROW(bench.expect<GrblDriver::Arrived>());
}

TEST_CASE("A stop at any moment keeps the position, and the next path runs") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), GENERATE(true, false), {{10, GENERATE(0, 3)}});
  bench.connect();
  for (int moment = 0; moment < 60; ++moment) {
    CAPTURE(moment);
    bench.run(key_presses(8));
    bench.pass(moment < 10 ? moment * 0.001 : (moment - 9) * 0.057);
    bench.driver.stop(bench.now);
    bench.driver.stop(bench.now);
    const common::Vec3 position = bench.expect<GrblDriver::Stopped>().position;
    bench.pass(5);
    REQUIRE(bench.distance_to(position) < 0.05);
    bench.run({{{270, 280, 55}}});
    bench.expect<GrblDriver::Arrived>();
    REQUIRE(bench.distance_to({270, 280, 55}) < 0.05);
  }
}

TEST_CASE("A stop is answered when nothing runs, and when its feed hold is lost") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false);
  bench.connect();
  bench.driver.stop(bench.now);
  CHECK(bench.expect<GrblDriver::Stopped>().position == GrblBench::start);

  bench.run({{{20, 280, 55}}});
  bench.pass(0.5);
  bench.tamper_with_commands = replace_once("!", "");
  bench.driver.stop(bench.now);
  CHECK(bench.expect<GrblDriver::Stopped>().position.x > 200);
}

TEST_CASE("A refused lift halts the sideways move behind it") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false);
  bench.connect();
  bench.tamper_with_commands = replace_once("Z3.125", "Z3.1Z5");
  const common::Vec3 pressed{270, 280, GENERATE(55.0, 53.0)};
  const common::Seconds dwell = GENERATE(0.0, 0.1);
  bench.run({{.to = pressed, .dwell = dwell}, {{270, 280, 58.125}}, {{170, 280, 58.125}}});
  const std::string cause = bench.fault();
  CHECK_THAT(cause, Contains("repeated word") && !Contains("3.1") && !Contains("G53"));
  bench.pass(10);
  CHECK(bench.grbl.tool().xy() == pressed.xy());
  if (dwell > 0) CHECK_THAT(bench.sent, !Contains("X-100"));
  CHECK(bench.events.empty());
}

TEST_CASE("Trouble on the way is a fault that names its cause, never an arrival") {
  const bool reopening_restarts = GENERATE(true, false);
  GrblBench bench(GENERATE(from_range(grbl_versions)), true, {{20, 1}, {21, 1}});
  bench.connect();
  common::Path path = key_presses(3);
  const auto run_for = [&](common::Seconds duration) {
    bench.run(path, 6);
    bench.pass(duration);
  };
  std::string cause;
  SECTION("a lost ok") {
    bench.tamper_with_replies = replace_once("ok\r\n", "");
    run_for(0);
    cause = "'ok' was probably lost";
  }
  SECTION("a garbled ok") {
    bench.tamper_with_replies = replace_once("ok", "o\xeb");
    run_for(0);
    cause = "garbled";
  }
  SECTION("an ok too many") {
    bench.tamper_with_replies = replace_once("ok", "ok\r\nok");
    run_for(0);
    cause = "ModemManager";
  }
  SECTION("a digit changed in flight") {
    bench.tamper_with_commands = replace_once("Y-21.625", "Y-21.025");
    run_for(0);
    cause = "away from its target";
  }
  SECTION("silence") {
    run_for(1);
    bench.tamper_with_replies = [](std::string& bytes) { bytes.clear(); };
    cause = "stopped answering";
  }
  SECTION("a soft limit") {
    path.push_back({{290, 280, 55}});
    run_for(0);
    cause = "soft limits";
  }
  SECTION("a hard limit") {
    run_for(1);
    bench.grbl.trip_hard_limit();
    cause = "limit switch";
  }
  SECTION("the hold button") {
    run_for(1);
    bench.grbl.receive("!");
    cause = "hold button";
  }
  SECTION("a reset in motion") {
    run_for(0.3);
    bench.grbl.receive("\x18");
    cause = "reset while moving";
  }
  SECTION("a reset in the last dwell, which gives ok and no alarm") {
    path = {{.to = {284, 294, 59}, .dwell = 2}};
    run_for(1);
    bench.grbl.receive("\x18");
    cause = "restarted";
  }
  SECTION("a brown-out") {
    run_for(1);
    bench.grbl.hardware_reset();
    cause = "restarted";
  }
  SECTION("a brown-out while stopping") {
    run_for(0.3);
    bench.driver.stop(bench.now);
    bench.grbl.hardware_reset();
    cause = "restarted";
  }
  SECTION("a second path before the first has ended") {
    run_for(1);
    run_for(0);
    cause = "not ready";
  }
  const auto fault = bench.expect<GrblDriver::Fault>();
  CHECK_THAT(fault.cause, Contains(cause));
  CHECK_FALSE(fault.permanent);
  CHECK(bench.driver.next_deadline() == common::never);

  bench.tamper_with_replies = [](std::string&) {};
  const common::Vec3 position = bench.connect(reopening_restarts).position;
  CHECK(bench.distance_to(position) < 0.05);
}

TEST_CASE("Noise never brings a false arrival or a hang") {
  const auto version = GENERATE(from_range(grbl_versions));
  const common::Path path = key_presses(4);
  std::mt19937 random(3);
  const auto noise = [&](std::string& bytes) {
    for (char& byte : bytes) byte = random() % 300 == 0 ? static_cast<char>(random()) : byte;
  };
  int arrivals = 0;
  for (int round = 0; round < 150; ++round) {
    GrblBench bench(version, false);
    bench.connect();
    bench.tamper_with_commands = bench.tamper_with_replies = noise;
    bench.run(path, 6);
    while (bench.events.empty() && bench.now < 300) bench.pass(1);
    REQUIRE_FALSE(bench.events.empty());
    if (!std::holds_alternative<GrblDriver::Arrived>(bench.events.front())) continue;
    ++arrivals;
    REQUIRE(bench.distance_to(path.back().to) < 0.05);
  }
  CHECK(arrivals > 10);
  CHECK(arrivals < 140);
}
