#include <catch2/catch.hpp>
#include <csignal>

#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

TEST_CASE("the nightly passes on any seed, with no collision and only the intended timeout") {
  const Lab lab;
  for (int seed = 1; seed <= trials(2); ++seed) {
    CAPTURE(seed);
    const auto run = lab.run({"scenarios/nightly.yaml", "--seed", std::to_string(seed)});
    CHECK(run.status == 0);
    CHECK(run.summary["simulated"] == true);
    CHECK(run.verdicts().size() >= 24);
    CHECK(run.twin("collisions") == 0);
    CHECK(run.twin("prompt_timeouts") == 1);
    CHECK(run.twin("blocked_cards") == 0);
    std::filesystem::remove_all(run.out);
  }
}

TEST_CASE("a seed gives the same journal, and the reports can be rebuilt from it alone") {
  const Lab lab;
  const auto smoke = [&](const char* seed) {
    return lab.run({"scenarios/nightly.yaml", "--include", "smoke", "--seed", seed});
  };
  const auto first = smoke("7");
  const auto journal = support::file_text(first.out / "journal.sqlite");
  CHECK((support::file_text(smoke("7").out / "journal.sqlite") == journal));
  CHECK(smoke("8").summary["rig_seconds"] != first.summary["rig_seconds"]);

  lab.write("copy/journal.sqlite", journal);
  REQUIRE(support::run_program(lab, {"report", "copy"}).status == 0);
  for (const auto* name : {"summary.json", "junit.xml", "output.xml", "report.html", "log.html"}) {
    CAPTURE(name);
    const auto text = support::file_text(first.out / name);
    CHECK((support::file_text(lab / "copy" / name) == text));
    CHECK_THAT(text, Contains("simulated", Catch::CaseSensitive::No));
  }
}

TEST_CASE("a key that is 6 mm off in the product's model fails the case") {
  const Lab lab;
  lab.edit("config/models/dot-matrix.yaml", "2: [17, 0, 8]", "2: [23, 0, 8]");
  const auto run = lab.run({"scenarios/nightly.yaml", "--case", "*20,00*"});
  CHECK(run.status == 1);
  CHECK(run.verdicts() == std::vector<std::string>{"failed", "passed", "passed"});
  CHECK_THAT(run.message(0), Contains("expected '20,00 €'") && Contains("0,00"));
}

TEST_CASE("a case can bring its own model") {
  const Lab lab;
  lab.write("swapped.yaml", support::file_text(lab / "config/models/dot-matrix.yaml"));
  lab.edit("swapped.yaml", "  7: [", "  seven: [");
  const auto run = lab.run_suite(R"(
cases:
  - {name: swapped, terminals: left, model: swapped.yaml, steps: [{press: seven}, {see: "0,07"}, {press: red}, {see: ready}]}
  - {name: own, terminals: left, steps: [{press: 7}, {see: "0,07"}]})");
  CHECK(run.status == 0);
}

TEST_CASE("the suite passes in Finnish and Swedish") {
  const Lab lab;
  for (const auto& [terminal, language, spoken] : {std::array<std::string, 3>{"  left:\n", "fin", "fi"},
                                                   {"  middle:\n", "swe", "sv"},
                                                   {"  right:\n", "fin", "fi"}}) {
    lab.edit("config/rigs/twin.yaml", terminal, std::string(terminal).append("    language: ").append(language) + "\n");
    lab.edit("config/twin/twin.yaml", terminal, std::string(terminal).append("    language: ").append(spoken) + "\n");
  }
  const auto run = lab.run({"scenarios/nightly.yaml", "--include", "smoke", "--include", "pin"});
  CHECK(run.status == 0);
  CHECK(run.leaks("Hyväksytty"));
  CHECK(run.leaks("Godkänt"));
}

TEST_CASE("check estimates a run within 15%") {
  const Lab lab;
  const auto arguments =
      GENERATE(std::vector<std::string>{"scenarios/nightly.yaml"},
               std::vector<std::string>{"scenarios/soak.yaml", "--rig", "config/rigs/reference.yaml"},
               std::vector<std::string>{"scenarios/soak.yaml", "--rig", "config/rigs/fixed-cameras.yaml"});
  auto check = arguments;
  check.insert(check.begin(), "check");
  const auto said = support::run_program(lab, check).output;
  const double estimate = std::stod(said.substr(said.find('(') + 1));
  CHECK(estimate == Approx(lab.run(arguments).summary["rig_seconds"].get<double>()).epsilon(0.15));
}

TEST_CASE("Ctrl-C and SIGTERM end a run cleanly, with its reports") {
  const Lab lab;
  const int signal = GENERATE(SIGINT, SIGTERM);
  support::Program program(lab, {"scenarios/soak.yaml", "--for", "100h", "--out", "out"});
  REQUIRE(program.wait_for_output("PASS"));
  program.signal(signal);
  CHECK(program.wait().status == 130);
  const auto summary = nlohmann::json::parse(support::file_text(lab / "out/summary.json"));
  CHECK(summary["state"] == "interrupted");
  CHECK(summary["twin"]["collisions"] == 0);
  for (const auto& row : summary["cases"]) CHECK(row["verdict"] != "failed");
  CHECK(exists(lab / "out/report.html"));
}

TEST_CASE("the given examples get their stated verdicts") {
  const auto examples = support::test_data("../examples");
  if (!examples) return;
  const Lab lab;
  const auto purchases =
      lab.run({*examples / "purchases.yaml", "--rig", "config/rigs/reference.yaml", "--repeat", "2"});
  CHECK(purchases.verdicts() == std::vector<std::string>(6, "passed"));
  CHECK(purchases.twin("charges") == 6);

  for (int seed = 1; seed <= trials(2); ++seed) {
    const auto verdicts = lab.run({*examples / "verdicts.yaml", "--rig", "twin", "--seed", std::to_string(seed)});
    CHECK(verdicts.status == 1);
    CHECK(verdicts.twin("prompt_timeouts") == 0);
    for (const auto& row : verdicts.summary["cases"]) CHECK_THAT(row["name"], Catch::StartsWith(row["verdict"]));
  }
  for (const auto& entry : std::filesystem::directory_iterator(*examples / "awkward")) {
    const std::string name = entry.path().filename();
    if (entry.path().extension() != ".yaml") continue;
    const auto run = lab.run({entry.path(), "--rig", "twin"});
    CHECK(run.status == (name.starts_with("runs") ? 0 : 2));
    if (name.starts_with("runs")) continue;
    CHECK_THAT(run.errors, Contains(name + ":" + name[12] + ":"));
    CHECK_FALSE(exists(run.out));
  }
}
