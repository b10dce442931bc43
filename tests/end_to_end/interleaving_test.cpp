#include <catch2/catch.hpp>
#include <random>

#include "tests/end_to_end/lab.hpp"

namespace {

// Each `?` becomes true or false.
const std::vector<std::string> case_bodies = {
    R"([{start purchase: {digits: 250, shown: "2,50"}}, present card, pay with the right PIN, {see: {line: Approved, stays: ?}}])",
    R"([{type: 9}, {press: green}, insert_card, {see: Please wait}, {see: {text: Enter PIN, stays: ?}}, {press: red}, {see: Cancelled}])",
    R"([{type: 5}, {press: [green, red]}, {see: Cancelled}])",
    R"([{type: 1200}, {see: {text: "2,00", stays: ?}}])",
    R"([{type: 31}, {see: {text: "0,13", timeout: 3s, stays: ?}}])",
    R"([{start purchase: {digits: 151, shown: "1,51"}}, present card, pay with the right PIN, {see: {line: Approved, fail_on: Not approved, stays: ?}}])",
    R"([{start purchase: {digits: 70, shown: "0,70"}}, present card, pay with the right PIN, {see: {line: Approved, timeout: 1s, stays: ?}}, {wait: 8s}])",
    R"([{type: 4}, {wait: 24s}, {press: green}, {see: {text: Insert card, stays: ?}}])",
    R"([{type: 6}, {wait: 6s}, {see: {text: "0,06", stays: ?}}, {not_see: {text: ready, stays: ?}}])",
    R"([{together: [{type: 8}, {wait: 4s}, {press: red}, {see: {text: Cancelled, timeout: 2s}}]}])",
    R"([{type: 2}, {see: {text: Timed out, timeout: 40s}}])",
    R"([{type: 77}, {not_see: {text: Amount, stays: ?}}])",
};

std::string random_suite(int seed, int cases) {
  std::mt19937 random(seed);
  std::string suite = "teardown: [remove_card, {press: red}, {see: {text: Terminal ready, stays: true}}]\ncases:\n";
  for (int i = 0; i < cases; ++i) {
    auto body = case_bodies[random() % case_bodies.size()];
    for (size_t at = 0; (at = body.find('?')) != std::string::npos;)
      body.replace(at, 1, random() % 2 == 0 ? "true" : "false");
    suite += "  - {name: case " + std::to_string(i) + ", steps: " + body + "}\n";
  }
  return suite;
}

}  // namespace

TEST_CASE("interleaving never changes a verdict or lets a prompt expire") {
  const Lab lab;
  // With a single terminal, each case has the rig to itself.
  for (const auto* rig : {"reference", "fixed-cameras"}) {
    const auto text = support::file_text(lab / ("config/rigs/" + std::string(rig) + ".yaml"));
    lab.write("config/rigs/single-" + std::string(rig) + ".yaml", text.substr(0, text.find("  middle:")));
  }
  for (int seed = 1; seed <= trials(3); ++seed) {
    const std::string rig = seed % 3 == 0 ? "fixed-cameras.yaml" : "reference.yaml";
    const auto suite = random_suite(seed, 12);
    CAPTURE(seed, rig, suite);
    const auto alone = lab.run_suite(suite, {"--rig", "config/rigs/single-" + rig});
    const auto busy = lab.run_suite(suite, {"--rig", "config/rigs/" + rig, "--seed", std::to_string(seed)});
    INFO(busy.output);
    CHECK(busy.verdicts() == alone.verdicts());
    CHECK(busy.twin("prompt_timeouts") == alone.twin("prompt_timeouts"));
    CHECK(busy.twin("collisions") == 0);
  }
}

TEST_CASE("waits and feeders leave the gantry to others") {
  const auto run = Lab().run_suite(R"(
cases:
  - {name: waits, terminals: each, steps: [{type: 1}, {wait: 12s}, {see: "0,01"}, {press: red}]})");
  CHECK(run.status == 0);
  CHECK(run.summary["rig_seconds"] < 36);
}

TEST_CASE("a terminal that the rig keeps waiting too long gets an error, not a failure") {
  const Lab lab;
  const auto run = lab.run_suite(R"(
cases:
  - {name: waits at a prompt, terminals: left, steps: [{type: 1}, {wait: 10s}, {press: green}, {see: Insert card}]})",
                                 {"--fault", "gantry-unplug@12s", "--fault", "gantry-unplug@19s", "--fault",
                                  "gantry-unplug@26s", "--fault", "gantry-unplug@33s"});
  CHECK(run.status == 3);
  CHECK_THAT(run.message(0), Catch::Contains("kept the terminal waiting"));
}

TEST_CASE("the screen from before a press cannot pass, even with a camera that is always there") {
  const auto run = Lab().run_suite(R"(
cases:
  - {name: stale, terminals: each, steps: [{type: 1}, {see: {text: Terminal ready, timeout: 1s}}]})",
                                   {"--rig", "config/rigs/fixed-cameras.yaml"});
  CHECK(run.verdicts() == std::vector<std::string>(3, "failed"));
}

TEST_CASE("a screen that comes after its timeout is not found by a late look on a busy rig") {
  const Lab lab;
  const auto run = lab.run_suite(R"(
cases:
  - name: too slow
    terminals: left
    steps: [{type: 1}, {wait: 14s}, {see: {text: Timed out, timeout: 13s, stays: true}}]
  - name: busy
    terminals: [middle, right]
    steps: [{repeat: {times: 5, steps: [{type: 98}, {press: [yellow, yellow]}, {see: {text: Amount, stays: true}}]}}])");
  CHECK(run.verdicts() == std::vector<std::string>{"failed", "passed", "passed"});
}
