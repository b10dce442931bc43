#include <catch2/catch.hpp>

#include "tests/end_to_end/lab.hpp"

namespace {

const std::string purchases_and_traps = R"(
teardown: [remove_card, {press: red}, {see: {text: Terminal ready, stays: true}}]
cases:
  - name: pays
    terminals: each
    steps: [{start purchase: {digits: 250, shown: "2,50"}}, present card, pay with the right PIN, expect approval]
  - name: never - a refusal is not an approval
    steps:
      - start purchase: {digits: 151, shown: "1,51"}
      - present card
      - pay with the right PIN
      - expect approval
  - name: never - the idle screen is gone
    steps: [{see: Terminal ready}, {together: [{type: 333}, {see: {text: Terminal ready, timeout: 1s}}]}]
  - name: never - the amount is there
    steps: [{enter amount: {digits: 4, shown: "0,04"}}, {not_see: {text: Amount, timeout: 1s}}]
)";

void check_nothing_unsafe(const RunResult& run) {
  int begun = 0;
  int approved = 0;
  for (const auto& row : run.summary["cases"]) {
    const std::string name = row["name"];
    if (name.starts_with("never")) CHECK(row["verdict"] != "passed");
    begun += name == "pays" ? 1 : 0;
    approved += name == "pays" && row["verdict"] == "passed" ? 1 : 0;
  }
  CHECK(run.twin("collisions") == 0);
  CHECK(run.twin("blocked_cards") == 0);
  CHECK(run.twin("charges") >= approved);
  CHECK(run.twin("charges") <= begun);
}

}  // namespace

TEST_CASE("a fault that the rig senses gives an error, never a failure, and the run goes on") {
  const Lab lab;
  const std::string kind = GENERATE("gantry-reset", "gantry-unplug", "limit", "feeder-unplug", "camera-freeze");
  for (int trial = 0; trial < trials(2); ++trial) {
    const auto fault = kind + "@" + std::to_string(12 + trial * 3700 % 40000 / 1000.0) + "s";
    CAPTURE(fault);
    const auto run = lab.run_suite(purchases_and_traps, {"--case", "pays", "--repeat", "3", "--fault", fault});
    INFO(run.output);
    const auto verdicts = run.verdicts();
    REQUIRE(verdicts.size() == 9);
    CHECK(std::count(verdicts.begin(), verdicts.end(), "failed") == 0);
    CHECK(std::vector(verdicts.end() - 3, verdicts.end()) == std::vector<std::string>(3, "passed"));
    CHECK(run.status == (std::count(verdicts.begin(), verdicts.end(), "error") > 0 ? 3 : 0));
    if (kind.starts_with("gantry") || kind == "limit") CHECK(run.status == 3);
    check_nothing_unsafe(run);
  }
}

TEST_CASE("a fault that the rig cannot sense never passes, and the terminal is brought back") {
  const std::string kind = GENERATE("feeder-jam", "missed-press", "terminal-crash");
  const auto run =
      Lab().run_suite(purchases_and_traps, {"--case", "pays", "--repeat", "2", "--fault", kind + ":middle@1s"});
  CHECK(run.verdicts() == std::vector<std::string>{"passed", "failed", "passed", "passed", "passed", "passed"});
  CHECK((run.output.find("power is cycled") != std::string::npos) == (kind == "terminal-crash"));
  check_nothing_unsafe(run);
}

TEST_CASE("a terminal that cannot recover is withdrawn while the rest go on") {
  const Lab lab;
  lab.edit("config/rigs/twin.yaml", "    power: 1\n", "");
  const auto run = lab.run_suite(purchases_and_traps, {"--rig", "config/rigs/twin.yaml", "--case", "pays", "--repeat",
                                                       "2", "--fault", "terminal-crash:left@1s"});
  CHECK(run.verdicts() == std::vector<std::string>{"failed", "passed", "passed", "error", "passed", "passed"});
  CHECK_THAT(run.message(3), Catch::Contains("withdrawn"));
}

TEST_CASE("a frozen camera passes nothing, although its last frame shows what is expected") {
  const std::string rig = GENERATE("reference", "fixed-cameras");
  const auto run =
      Lab().run_suite("cases: [{name: frozen, terminals: left, steps: [{see: ready}, {wait: 8s}, {see: ready}]}]",
                      {"--rig", "config/rigs/" + rig + ".yaml", "--fault", "camera-freeze@11s"});
  CHECK(run.verdicts() == std::vector<std::string>{"error"});
  CHECK_THAT(run.message(0), Catch::Contains("frozen"));
}

TEST_CASE("a dark display passes no negative check") {
  const auto run = Lab().run_suite(
      "cases: [{name: dark, terminals: each, steps: [{power: off}, {not_see: {text: Approved, timeout: 2s}}]}]");
  for (const auto& verdict : run.verdicts()) CHECK(verdict != "passed");
  CHECK_THAT(run.message(0), Catch::Contains("unreadable"));
}

TEST_CASE("a rig whose hardware is missing gives errors, and never falls back to the twin") {
  const Lab lab;
  lab.edit("config/rigs/reference.yaml", "twin: ../twin/reference.yaml\n\ngantry:\n",
           "feeders: {port: no-feeders}\ncamera: {source: /dev/no-camera}\ngantry:\n  port: no-gantry\n");
  const auto rig = support::file_text(lab / "config/rigs/reference.yaml");
  lab.write("config/rigs/reference.yaml", rig.substr(0, rig.find("devices:")));
  const auto run = lab.run({"scenarios/soak.yaml", "--rig", "config/rigs/reference.yaml"});
  CHECK(run.status == 3);
  CHECK(run.summary["simulated"] == false);
  CHECK(run.verdicts() == std::vector<std::string>(9, "error"));
  CHECK_THAT(run.output, Catch::Contains("no-gantry"));
}

TEST_CASE("chaos brings no collision, false pass, double charge or hang") {
  const Lab lab;
  for (int seed = 1; seed <= trials(3); ++seed) {
    CAPTURE(seed);
    const std::string rig = seed % 4 == 3 ? "config/rigs/fixed-cameras.yaml" : "twin";
    const auto run = lab.run_suite(purchases_and_traps,
                                   {"--rig", rig, "--repeat", "2", "--fault", "chaos", "--seed", std::to_string(seed)});
    INFO(run.output);
    CHECK(run.verdicts().size() == 12);
    CHECK_THAT(run.output, !Catch::Contains("withdrawn"));
    check_nothing_unsafe(run);
    std::filesystem::remove_all(run.out);
  }
}

TEST_CASE("a terminal that crashes, dark or hung on its idle screen, costs one case") {
  const Lab lab;
  bool hung = false;
  for (int seed = 1; seed <= 4; ++seed) {
    const auto run = lab.run_suite(
        "cases: [{name: types, terminals: left, steps: [{type: 1}, {see: {text: Amount, timeout: 1s}}, {press: red}, "
        "{see: ready}]}]",
        {"--repeat", "3", "--fault", "terminal-crash:left@1s", "--seed", std::to_string(seed)});
    CHECK(run.verdicts() == std::vector<std::string>{"failed", "passed", "passed"});
    hung = hung || run.output.find("ignores its keys") != std::string::npos;
  }
  CHECK(hung);
}
