#include <catch2/catch.hpp>
#include <csignal>
#include <thread>

#include "tests/real_time/served_lab.hpp"

using Catch::Contains;

namespace {

const std::string look_once = "- {name: Look, terminals: [left], steps: [{see: Terminal ready}]}\n";

// The first case's result shows that the second, a slow move among the keys with a card in, is about to begin.
const std::string crawl_with_card_in = R"(
- {name: Card in, terminals: [left], steps: [insert_card]}
- {name: Crawl, terminals: [left], steps: [{gcode: [G0 X0 Y190 Z15, G1 X200 F60]}]}
)";

void wait_until_crawling(support::Program& run) {
  REQUIRE(run.wait_for_output("Card in"));
  std::this_thread::sleep_for(std::chrono::seconds(6));
}

void remove_homing(const Lab& lab) {
  lab.edit("config/twin/reference.yaml", "20: 1, 21: 1, 22: 1, ", "");
  lab.edit("config/twin/reference.yaml", "start: [250, 270, 50]", "start: [70, 150, 26]");
  lab.edit("config/rigs/reference.yaml", "homing: true", "homing: false");
  lab.edit("config/rigs/reference.yaml", "zero: [285, 295, 60]", "zero: [70, 150, 26]");
}

}  // namespace

TEST_CASE("no old frame of a lagging stream reaches a verdict, and the doctor objects to too small a lag") {
  ServedLab lab;
  lab.serve({}, 1.2);
  // The camera stands still while the card goes in, so a second of good pictures of the old screen are on their way.
  const auto run = lab.run(lab.suite(R"(
- name: Stale
  terminals: [left]
  steps:
    - press: [5, green]
    - see: Insert card
    - insert_card
    - see: {text: Insert card, timeout: 100ms}
)"));
  CHECK(run.verdicts().at(0) != "passed");
  CHECK_THAT(run.message(0), Contains("Please wait") || Contains("Enter PIN"));

  lab.edit("served.yaml", "1700ms", "300ms");
  support::Program doctor(lab, {"doctor", "--rig", "served.yaml"});
  CHECK(doctor.wait_for_output("'lag' allows only 300 ms"));
  doctor.signal(SIGINT);
  const auto ended = doctor.wait();
  CHECK_THAT(ended.output, Contains("PROBLEM  camera: its pictures are live, and "));
  CHECK(ended.status == 130);
}

TEST_CASE("a second run on a rig is refused, and a killed one leaves no lock") {
  ServedLab lab;
  lab.serve();
  support::Program first(lab, lab.suite(crawl_with_card_in));
  REQUIRE(first.wait_for_output("Card in"));
  const auto second = lab.run(lab.suite(look_once));
  CHECK(second.status == 3);
  CHECK_THAT(second.output + second.errors, Contains("in use"));

  first.signal(SIGKILL);
  first.wait();
  CHECK(lab.run(lab.suite(look_once)).status == 0);
  CHECK(lab.truth().counters().collisions == 0);
  CHECK_FALSE(lab.truth().has_card("left"));
}

TEST_CASE("a run on GRBL 0.9 recovers from an unplugged gantry") {
  ServedLab lab;
  lab.edit("config/twin/reference.yaml", "1.1h", "0.9j");
  lab.serve({"gantry-unplug@18s"});
  const auto run = lab.run(lab.suite(R"(
- {name: Crawl, terminals: [left], steps: [{gcode: [G0 X0 Y150 Z50, G1 X5 F10]}]}
- {name: Type, terminals: [left], steps: [{type: 5}, {see: "0,05"}]}
)"));
  CHECK(run.verdicts() == std::vector<std::string>{"error", "passed"});
  CHECK(run.status == 3);
  CHECK(lab.truth().counters().collisions == 0);
}

TEST_CASE("Ctrl-C in the middle of a move leaves the tool lifted and the cards out") {
  ServedLab lab;
  lab.serve();
  support::Program run(lab, lab.suite(crawl_with_card_in));
  wait_until_crawling(run);
  run.signal(SIGINT);
  CHECK(run.wait().status == 130);
  CHECK(lab.truth().tool().x < 199);
  CHECK(lab.truth().tool().z >= 23.99);
  CHECK_FALSE(lab.truth().has_card("left"));
  CHECK(lab.truth().counters().collisions == 0);
}

TEST_CASE("a machine without homing parks at its origin, after a run and after an interrupted doctor") {
  ServedLab lab;
  remove_homing(lab);
  lab.serve();
  CHECK(lab.run(lab.suite("- {name: Type, terminals: [left], steps: [{type: 5}, {see: '0,05'}]}")).status == 0);
  support::Program doctor(lab, {"doctor", "--rig", "served.yaml"});
  REQUIRE(doctor.wait_for_output("within reach"));
  doctor.signal(SIGINT);
  CHECK(doctor.wait().status == 130);
  CHECK((lab.truth().tool() - common::Vec3{70, 150, 26}).length() < 0.05);
  CHECK(lab.truth().counters().collisions == 0);
}

TEST_CASE("a machine without homing does not move after a kill until its origin is confirmed") {
  ServedLab lab;
  remove_homing(lab);
  lab.serve();
  // Killed at rest before its first move, so that confirming the origin is true.
  support::Program killed(lab, lab.suite(R"(
- {name: Card in, terminals: [left], steps: [insert_card]}
- {name: Rest, terminals: [left], steps: [{wait: 10m}]}
)"));
  REQUIRE(killed.wait_for_output("Card in"));
  killed.signal(SIGKILL);
  killed.wait();

  for (const auto& arguments :
       {lab.suite(look_once), {"doctor", "--rig", "served.yaml"}, {"teach", "new.yaml", "--rig", "served.yaml"}}) {
    const auto refused = support::run_program(lab, arguments);
    CHECK(refused.status == 3);
    CHECK_THAT(refused.errors, Contains("--confirm-origin"));
  }
  auto confirmed = lab.suite(look_once);
  confirmed.emplace_back("--confirm-origin");
  CHECK(lab.run(confirmed).status == 0);
  CHECK(lab.truth().counters().collisions == 0);
}
