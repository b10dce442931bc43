#include <csignal>
#include <set>

#include "tests/nodes/node_lab.hpp"

using Catch::Contains;

TEST_CASE("one suite covers two twins and a board, and one report comes out, with evidence and no PIN") {
  NodeLab lab;
  CountingBoard board;
  lab.edit("config/rigs/twin.yaml", "pin: 1234", "pin: {env: NODES_PIN}");
  NodeProcess a(lab / "keys/a", {"--rig", lab / "config/rigs/twin.yaml"}, {"NODES_PIN=1234"});
  NodeProcess b(lab / "keys/b", {"--rig", "twin"});
  NodeProcess c(lab / "keys", lab.offering(board));
  const auto run = lab.run_suite(R"(
include: pay.yaml
cases:
  - {name: each, terminals: each, steps: [{see: "${ready}"}]}
  - name: purchase
    terminals: [a/left]
    steps: [{start purchase: {digits: 5, shown: "0,05"}}, present card, pay with the right PIN, expect approval, take card back]
  - {name: fails, terminals: [b/middle], steps: [{see: {text: Absent, timeout: 1s}}]}
)",
                                 NodeLab::on({&a, &b, &c}, {}));
  CHECK(run.status == 1);
  CHECK(run.summary["simulated"] == true);
  CHECK(run.summary["totals"]["passed"] == 17);
  CHECK(run.twin("charges") == 1);
  std::map<std::string, std::multiset<std::string>> places;
  for (const auto& row : run.summary["cases"])
    places[row["name"]].insert(row["node"].get<std::string>() + " " + row["terminal"].get<std::string>());
  CHECK(places["each"] == std::multiset<std::string>{"a left", "a middle", "a right", "b left", "b middle", "b right"});
  CHECK(places["fails"] == std::multiset<std::string>{"b middle"});
  CHECK(places["Pay 1"] == std::multiset<std::string>{c.address() + " "});
  CHECK(!std::filesystem::is_empty(run.out / "evidence"));
  CHECK_THAT(support::file_text(run.out / "junit.xml"), Contains("b/middle") && !Contains("1234<"));

  const auto again = lab.run(NodeLab::on({&a, &b, &c}, {"suite.yaml", "--rerun-failed", run.out}));
  CHECK(again.verdicts() == std::vector<std::string>{"failed"});
}

TEST_CASE("a node without a rig reads screens for another, which reads them itself once that is lost") {
  NodeLab lab;
  NodeProcess reader(lab / "keys/a", {});
  support::Program run(lab, NodeLab::on({&reader}, {"scenarios/soak.yaml", "--out", "out"}));
  REQUIRE(run.wait_for_output("3/9"));
  reader.program().signal(GENERATE(SIGKILL, SIGSTOP));
  const auto result = lab.result_of(run);
  CHECK(result.verdicts() == std::vector<std::string>(9, "passed"));
  CHECK(result.summary["cases"][0]["node"] == "local");
  CHECK_THAT(result.output, Contains("a note: its workers did"));
}

TEST_CASE("limits, retries and stop_on_failure hold across nodes") {
  NodeLab lab;
  NodeProcess a(lab / "keys/a", {"--rig", "twin"});
  NodeProcess b(lab / "keys/b", {"--rig", "twin"});
  const auto stopped = lab.run_suite(R"(
cases:
  - {name: gate, terminals: each, stop_on_failure: true, retries: 1, steps: [{wait: 1s}, {assert: 'terminal != "right"'}]}
  - {name: after, steps: [{press: 1}]}
)",
                                     NodeLab::on({&a, &b}, {}));
  CHECK(stopped.summary["totals"]["failed"] == 2);
  CHECK(stopped.verdicts().back() == "skipped");
  CHECK(stopped.summary["cases"][2]["attempts"] == 2);

  const auto timed = lab.run_suite("cases: [{name: a, terminals: each, steps: [{wait: 10s}]}]",
                                   NodeLab::on({&a, &b}, {"--for", "2m"}));
  CHECK(timed.status == 0);
  CHECK(timed.summary["rig_seconds"] >= 120);
  CHECK(timed.summary["rig_seconds"] < 200);

  const auto limited = lab.run_suite("cases: [{name: a, steps: [{assert: 1 == 2}]}]",
                                     NodeLab::on({&a, &b}, {"--repeat", "50", "--max-failures", "3"}));
  CHECK(limited.verdicts().size() == 50);
  CHECK(limited.summary["totals"]["skipped"] >= 45);
}

TEST_CASE("a search spreads over a node's workers, and finds what it finds alone") {
  NodeLab lab;
  NodeProcess workers(lab / "keys/a", {"--workers", "2"});
  const std::string search = R"(
controllers:
  loop:
    plant: {num: [4], den: [1, 2, 4]}
    pid: {kp: 1.5, ki: 1.8, kd: 0.4, tf: 0.05}
    timing: {dt: 0.001, phase: 10, settle: 6}
    bands: {smoothness: 0.05, response: 0.03}
    desired: [0, 1]
cases: [{name: a, steps: [{search: {controller: loop, model: step, objective: smoothness, method: regions}}]}]
)";
  lab.write("search.yaml", search);
  const auto alone = lab.run({"search.yaml"});
  const auto spread = lab.run(NodeLab::on({&workers}, {"search.yaml", "--workers", "1"}));
  CHECK(spread.status == 0);
  CHECK_THAT(spread.output, Contains("a note: its workers did"));
  CHECK(spread.summary["cases"][0]["measurements"] == alone.summary["cases"][0]["measurements"]);
}

TEST_CASE("a controller on a node's device is driven there") {
  NodeLab lab;
  NodeProcess node(lab / "keys/a", {"--rig", "twin"});
  const auto run = lab.run(NodeLab::on({&node}, {"examples/controllers/board.yaml"}));
  CHECK(run.verdicts() == std::vector<std::string>(2, "passed"));
  CHECK(run.summary["cases"][0]["node"] == "a");
}
