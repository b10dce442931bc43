#include <catch2/catch.hpp>
#include <opencv2/core.hpp>

#include "language/diagnostics.hpp"
#include "tests/twin/bench_host.hpp"

namespace twin_tests {

using twin::Screen;

TEST_CASE("each of the three terminals takes a payment") {
  BenchHost host(bench_file(GENERATE("reference", "twin")));
  CHECK((host.rig.tool() - twin::Vec3{284, 294, 59}).length() < 0.02);
  for (size_t index = 0; index < 3; ++index) {
    const std::string& name = host.bench.terminals[index].name;
    host.pay(index);
    host.wait(7);
    CHECK(host.rig.screen(name) == Screen{"Approved", "Remove card"});
    const common::Seconds before = host.now;
    host.command(host.feeder, fmt::format("{} 30", index + 1));
    CHECK(host.now - before == Approx(1).margin(0.005));
    host.wait(1);
    CHECK(host.rig.screen(name) == Screen{"Terminal ready"});
  }
  CHECK(host.rig.counters().charges == 3);
  CHECK(host.rig.counters().collisions == 0);
  CHECK(host.rig.counters().prompt_timeouts == 0);
}

TEST_CASE("a press 6 mm off hits the case and types nothing") {
  BenchHost host(bench_file("reference"));
  host.go_to({6, 258});
  host.gcode("G0 Z8");
  host.go_to({6, 258});
  CHECK(host.rig.screen("left") == Screen{"Terminal ready"});
  CHECK(host.rig.counters().collisions == 1);
}

TEST_CASE("a seed replays exactly, however often the twin is advanced") {
  const auto run = [](uint64_t seed, common::Seconds longest_step) {
    BenchHost host(bench_file("twin"), seed);
    host.longest_step = longest_step;
    host.pay(1);
    while (host.rig.counters().charges == 0 && host.now < 100) host.wait(0.01);
    return std::pair(host.now, host.look_at(1));
  };
  const auto [time, picture] = run(7, common::never);
  const auto [same_time, same_picture] = run(7, 0.0013);
  const auto [other_time, other_picture] = run(8, common::never);
  CHECK(same_time == time);
  CHECK(cv::norm(picture, same_picture) == 0);
  CHECK(other_time != time);
  CHECK(cv::norm(picture, other_picture) > 0);
}

TEST_CASE("one terminal's delays do not depend on what the others do") {
  const auto authorization_time = [](bool neighbour_pays) {
    BenchHost host(bench_file("reference"));
    if (neighbour_pays) host.pay(0);
    host.pay(1);
    const common::Seconds start = host.now;
    while (host.rig.screen("middle").front() == "Authorizing") host.wait(0.01);
    return host.now - start;
  };
  CHECK(authorization_time(true) == Approx(authorization_time(false)).margin(0.011));
}

TEST_CASE("opening a link resets its board, and closing it stops nothing") {
  BenchHost host(bench_file("reference"));
  host.gcode("G0 X100");
  host.gantry.link->close();
  host.wait(3);
  CHECK(host.rig.tool().x == Approx(100).margin(0.02));
  host.gantry.heard.clear();
  host.gantry.open();
  host.gantry.link->write("?");
  host.wait(0.9);
  CHECK(host.gantry.heard.empty());
  host.wait(0.2);
  CHECK(host.gantry.heard == "\r\nGrbl 1.1h ['$' for help]\r\n[MSG:'$H'|'$X' to unlock]\r\n");

  host.command(host.feeder, "2 120");
  host.feeder.heard.clear();
  host.feeder.open();
  host.wait(1.1);
  CHECK(host.feeder.heard == "feeder 1.0 started\r\n");
  CHECK(host.rig.has_card("middle"));
}

TEST_CASE("a bench file's mistakes are all reported, with their places") {
  const support::ScratchFolder folder;
  const auto file = folder.write("bench.yaml",
                                 "gantry:\n  grbl: 1.1x\n  settings: {110: 0}\n  start: [0, 0, 0]\n"
                                 "terminals:\n  left: {build: missing.yaml, at: [0, 0], power: 4}\n");
  const std::string expected = GENERATE("bench.yaml:2:9", "1.1h", "$110=0", "needs 'frame'", "missing.yaml", "6:50");
  CHECK_THROWS_WITH(twin::Twin(file, 1), Catch::Contains(expected));
  CHECK_THROWS_AS(twin::Twin(folder / "none.yaml", 1), language::InputError);
}

TEST_CASE("a bench sets the GRBL version and each terminal's application") {
  const support::ScratchFolder folder;
  const auto file = folder.write("bench.yaml", fmt::format(R"(
gantry: {{grbl: 0.9j, start: [0, 0, 30], frame: {{x: [0, 9], y: [0, 9], z: [0, 60]}}, camera_offset: [0, 0]}}
terminals:
  only: {{build: "{}", at: [0, 0], language: fi, pin: 0042, authorization_drift_per_hour: 200ms}}
)",
                                                           bench_file("touch").string()));
  const twin::Bench bench = twin::load_bench(file);
  CHECK(bench.gantry.version == twin::GrblVersion::v0_9j);
  CHECK(bench.terminals.at(0).application.pin == "0042");
  CHECK(bench.terminals.at(0).application.authorization_drift_per_hour == Approx(0.2));
  CHECK(twin::Twin(file, 1).screen("only") == Screen{"Pääte valmis"});
}

}  // namespace twin_tests
