#include "twin/faults.hpp"

#include <catch2/catch.hpp>
#include <opencv2/core.hpp>
#include <set>

#include "language/diagnostics.hpp"
#include "tests/twin/bench_host.hpp"

namespace twin_tests {

using twin::Screen;

TEST_CASE("faults come in order of time") {
  twin::FaultPlan plan({"feeder-jam:right@2m", "limit@90s"}, {"left", "right"}, 1);
  CHECK(plan.take_next() == twin::Fault{twin::FaultKind::limit, std::nullopt, 90});
  CHECK(plan.take_next() == twin::Fault{twin::FaultKind::feeder_jam, 1, 120});
  CHECK(plan.next_time() == common::never);
}

TEST_CASE("a bad fault is refused with advice") {
  const auto [typed, advice] = GENERATE(table<std::string, std::string>({{"gantry-rest@1s", "gantry-reset"},
                                                                         {"feeder-jam:lfet@1s", "left"},
                                                                         {"limit:left@1s", "whole rig"},
                                                                         {"limit", "limit@90s"},
                                                                         {"limit@90", "90s"},
                                                                         {"limit@-1s", "2.5s"},
                                                                         {"limit@", "2.5s"},
                                                                         {"chaos@1s", "just 'chaos'"},
                                                                         {"", "missed-press"}}));
  CHECK_THROWS_AS(twin::FaultPlan({typed}, {"left"}, 1), language::InputError);
  CHECK_THROWS_WITH(twin::FaultPlan({typed}, {"left"}, 1),
                    Catch::StartsWith("--fault " + typed) && Catch::Contains(advice));
}

TEST_CASE("chaos starts within a minute, strikes about every 90 s, and uses every kind") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    twin::FaultPlan plan({"chaos"}, {"left", "right"}, seed);
    CHECK(plan.next_time() < 60);
    std::set<twin::FaultKind> kinds;
    for (int count = 0; count < 1000; ++count) kinds.insert(plan.take_next().kind);
    CHECK(plan.next_time() / 1000 == Approx(90).margin(6));
    CHECK(kinds.size() == 8);
  }
}

TEST_CASE("a reset or a limit stops the gantry where it is") {
  const auto [fault, said] = GENERATE(table<std::string, std::string>(
      {{"gantry-reset@11s", "Grbl 1.1h"}, {"limit@11s", "ALARM:1\r\n[MSG:Reset to continue]"}}));
  BenchHost host(bench_file("reference"), 1, {fault});
  host.wait(10 - host.now);
  host.gcode("G1 F600 X84");
  host.wait(30);
  CHECK_THAT(host.gantry.heard, Catch::Contains(said));
  CHECK(host.rig.tool().x == Approx(274).margin(0.2));
}

TEST_CASE("a limit is reported when the gantry is idle too") {
  BenchHost host(bench_file("reference"), 1, {"limit@11s"});
  host.wait(12);
  CHECK_THAT(host.gantry.heard, Catch::Contains("ALARM:1"));
}

TEST_CASE("an unplugged board runs on, and its link returns after 5 s") {
  BenchHost host(bench_file("reference"), 1, {"gantry-unplug@10s", "feeder-unplug@10s"});
  host.wait(9.5 - host.now);
  host.gcode("G0 X84");
  host.feeder.link->write("1 120\n");
  host.wait(5.4);
  CHECK(host.rig.tool().x == Approx(84).margin(0.02));
  CHECK(host.rig.has_card("left"));
  for (BenchHost::Port* port : {&host.gantry, &host.feeder}) {
    CHECK_THAT(port->closed_because, Catch::Contains("unplugged"));
    port->heard.clear();
    port->open();
    host.wait(0);
    CHECK_FALSE(port->closed_because.empty());
  }
  host.wait(0.2);
  host.gantry.open();
  host.wait(1.1);
  CHECK(host.gantry.closed_because.empty());
  CHECK_THAT(host.gantry.heard, Catch::Contains("Grbl"));
}

TEST_CASE("a jam holds one card for one move while the servo answers") {
  BenchHost host(bench_file("reference"), 1, {"feeder-jam:middle@0s"});
  host.command(host.feeder, "1 120");
  host.command(host.feeder, "2 120");
  CHECK(host.rig.has_card("left"));
  CHECK_FALSE(host.rig.has_card("middle"));
  host.command(host.feeder, "2 30");
  host.command(host.feeder, "2 120");
  CHECK(host.rig.has_card("middle"));
}

TEST_CASE("a missed press swallows one key") {
  const bool on_left = GENERATE(true, false);
  BenchHost host(bench_file("reference"), 1, {on_left ? "missed-press@0s" : "missed-press:right@0s"});
  host.press(0, {"1", "2"});
  host.press(2, {"1", "2"});
  CHECK(host.rig.screen("left").back() == (on_left ? "0,02 €" : "0,12 €"));
  CHECK(host.rig.screen("right").back() == (on_left ? "0,12 €" : "0,02 €"));
}

TEST_CASE("a crashed terminal is deaf until its power is cycled") {
  std::set<Screen> crashed;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    BenchHost host(bench_file("reference"), seed, {"terminal-crash:left@1s"});
    host.press(0, {"1"});
    host.command(host.feeder, "power 1 on");
    host.wait(20);
    crashed.insert(host.rig.screen("left"));
    host.command(host.feeder, "power 1 off");
    host.command(host.feeder, "power 1 on");
    host.wait(8);
    host.press(0, {"1"});
    CHECK(host.rig.screen("left") == Screen{"Amount", "0,01 €"});
  }
  CHECK(crashed == std::set<Screen>{{}, {"Terminal ready"}});
}

TEST_CASE("a frozen camera repeats a stale frame for some seconds") {
  BenchHost host(bench_file("reference"), 1, {"camera-freeze@20s"});
  const cv::Mat stale = host.look_at(0);
  host.wait(20 - host.now);
  host.go_to({100, 200});
  CHECK(cv::norm(host.capture(host.rig.carriage_camera()), stale) == 0);
  host.wait(6);
  CHECK(cv::norm(host.capture(host.rig.carriage_camera()), stale) > 0);
}

}  // namespace twin_tests
