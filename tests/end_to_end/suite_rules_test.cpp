#include <catch2/catch.hpp>

#include "tests/end_to_end/lab.hpp"

using Verdicts = std::vector<std::string>;

TEST_CASE("a suite without terminals needs no rig, and one with them must name it") {
  const Lab lab;
  lab.write("logic.yaml", "cases: [{name: sums, steps: [{set: {a: 2}}, {assert: a * 3 == 6}, {wait: 1ms}]}]");
  const auto run = lab.run({"logic.yaml"});
  CHECK(run.status == 0);
  CHECK(run.summary["simulated"] == false);
  lab.write("keys.yaml", "cases: [{name: keys, steps: [{press: 1}]}]");
  const auto refused = lab.run({"keys.yaml"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.errors, Catch::Contains("--rig twin"));
}

TEST_CASE("only a critical case decides the exit status") {
  const Lab lab;
  CHECK(lab.run_suite("cases: [{name: a, critical: false, steps: [{assert: 1 > 2}]}]").status == 0);
  CHECK(lab.run_suite("cases: [{name: a, steps: [{assert: 1 > 2}]}]").status == 1);
  CHECK(lab.run_suite("cases: [{name: a, steps: [{log: x}]}]", {"--include", "nothing"}).status == 2);
}

TEST_CASE("stop_on_failure skips the rest of its suite, also on free terminals, but no other suite") {
  const Lab lab;
  lab.write("other.yaml", "cases: [{name: other, steps: [{see: ready}]}]");
  const auto run = lab.run_suite(R"(
include: other.yaml
cases:
  - {name: before, steps: [{see: ready}]}
  - {name: gate, stop_on_failure: true, steps: [{see: {text: nothing, timeout: 1s}}]}
  - {name: after, terminals: each, steps: [{see: ready}]})");
  CHECK(run.verdicts() == Verdicts{"passed", "failed", "skipped", "skipped", "skipped", "passed"});
}

TEST_CASE("the teardown always runs, and its failure fails the case") {
  const Lab lab;
  const auto run = lab.run_suite(R"(
setup: [{set: {stage: set-up}}]
teardown: [{log: "torn down after ${stage}"}, {assert: stage != "bad"}]
cases:
  - {name: fails, steps: [{assert: false}, {set: {stage: unreachable}}]}
  - {name: spoils the teardown, steps: [{set: {stage: bad}}]})");
  CHECK(run.verdicts() == Verdicts{"failed", "failed"});
  CHECK(run.leaks("torn down after set-up"));
  CHECK_THAT(run.message(1), Catch::StartsWith("in the teardown"));
}

TEST_CASE("a suite's setup and teardown run once on each terminal") {
  const Lab lab;
  const auto run = lab.run_suite(R"(
suite_setup: [{type: 7}, {set: {typed: "0,07"}}]
suite_teardown: [{press: red}, {see: Cancelled}, {log: "done with ${terminal}"}]
cases:
  - {name: sees it, terminals: each, steps: [{see: {text: "${typed}", stays: true}}]})",
                                 {"--repeat", "2"});
  CHECK(run.verdicts() == Verdicts(6, "passed"));
  for (const auto* name : {"left", "middle", "right"})
    CHECK_THAT(run.output, Catch::Contains(std::string("done with ") + name));

  const auto broken = lab.run_suite(R"(
suite_setup: [{assert: terminal != "left"}]
suite_teardown: [{assert: terminal != "right"}]
cases:
  - {name: one, terminals: each, steps: [{see: ready}]}
  - {name: two, terminals: each, steps: [{see: ready}]})");
  CHECK(broken.verdicts() == Verdicts{"failed", "passed", "passed", "failed", "passed", "passed", "failed"});
  CHECK(broken.summary["cases"][6]["name"] == "Suite teardown");
}

TEST_CASE("cases are chosen by tag, name and model, and variables come from the command line") {
  const Lab lab;
  const std::string suite = R"(
tags: all
variables: {digits: 1}
cases:
  - {name: first, tags: [quick], terminals: {model: touch}, steps: [{type: "${digits}"}, {see: "0,42"}]}
  - {name: second, tags: [quick, broken], steps: [{assert: false}]}
  - {name: third, examples: [{n: 1}, {n: 2}], steps: [{assert: n == 2}]})";
  const auto quick = lab.run_suite(suite, {"--include", "QUICK", "--exclude", "broken", "--var", "digits=42"});
  CHECK(quick.verdicts() == Verdicts{"passed"});
  CHECK(quick.summary["cases"][0]["terminal"] == "right");
  CHECK(lab.run_suite(suite, {"--case", "th*"}).verdicts() == Verdicts{"failed", "passed"});
}

TEST_CASE("G-code, named positions and power are checked, and work") {
  const Lab lab;
  lab.edit("config/rigs/reference.yaml", "cards:", "positions: {front: [150, 20, 30]}\ncards:");
  const std::vector<std::string> rig = {"--rig", "config/rigs/reference.yaml"};
  lab.write("long-press.nc", "G90 (the 5 key)\r\nG0 X17 Y245 Z24\r\nG1 Z7 F600\r\nG4 P1\r\nG0 Z24\r\n");
  const auto run = lab.run_suite(R"(
cases:
  - name: by hand
    terminals: left
    steps: [{gcode: {file: long-press.nc}}, {see: "0,05"}, {go_to: front}, {power: cycle}, {see: Starting}, {see: ready}])",
                                 rig);
  CHECK(run.status == 0);
  CHECK(run.twin("collisions") == 0);

  const auto refused = lab.run_suite("cases: [{name: crash, steps: [{gcode: [G0 X17 Y245 Z13, G0 Y290]}]}]", rig);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.errors, Catch::Contains("too close to"));
}
