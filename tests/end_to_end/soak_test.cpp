#include <sys/resource.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <random>
#include <thread>

#include "tests/end_to_end/lab.hpp"

namespace {

const std::string quick_cases = R"(
cases:
  - {name: presses, terminals: each, steps: [{type: 1}, {press: red}, {see: Cancelled}, {see: {text: ready, stays: true}}]}
  - {name: may repeat, repeatable: true, steps: [{press: red}, {see: {text: ready, stays: true}}]}
  - {name: only looks, steps: [{wait: 3s}, {see: {text: ready, stays: true}}]}
)";

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

}  // namespace

TEST_CASE("kills at random moments lose and repeat nothing") {
  const Lab lab;
  lab.write("suite.yaml", "rig: twin\n" + quick_cases);
  const int rounds = 8 * trials(5);
  const std::vector<std::string> command = {"suite.yaml", "--repeat", std::to_string(rounds), "--shuffle", "--out",
                                            "out",        "--resume"};
  std::mt19937 random(1);
  nlohmann::json known = nlohmann::json::array();
  size_t shown = 0;
  for (int kill = 0; kill < trials(5); ++kill) {
    support::Program program(lab, command);
    if (kill % 5 != 0) REQUIRE(program.wait_for_output("Running"));
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 300));
    program.signal(SIGKILL);
    shown += occurrences(program.wait().output, "PASS");
    if (support::run_program(lab, {"report", "out"}).status != 0) {
      REQUIRE(shown == 0);
      continue;
    }
    const auto cases = nlohmann::json::parse(support::file_text(lab / "out/summary.json"))["cases"];
    CHECK(cases.size() >= shown);
    for (const auto& row : known) REQUIRE(std::find(cases.begin(), cases.end(), row) != cases.end());
    known = cases;
  }
  const auto run = lab.run(command);
  CHECK(run.verdicts().size() == 5U * rounds);
  int unknown = 0;
  for (const auto& row : run.summary["cases"]) {
    if (row["verdict"] == "passed") continue;
    CHECK(row["name"] == "presses");
    CHECK_THAT(row["message"], Catch::Contains("outcome is unknown"));
    ++unknown;
  }
  CHECK(shown + occurrences(run.output, "PASS") + unknown <= 5U * rounds);
}

TEST_CASE("results are never overwritten, and a changed run is not resumed") {
  const Lab lab;
  const std::string suite = "cases: [{name: a, steps: [{log: first}]}]";
  REQUIRE(lab.run_suite(suite, {"--out", "out"}).status == 0);
  const auto journal = support::file_text(lab / "out/journal.sqlite");
  CHECK(lab.run_suite(suite, {"--out", "out"}).status == 2);
  CHECK((support::file_text(lab / "out/journal.sqlite") == journal));
  CHECK_THAT(lab.run_suite(suite + " # edited", {"--out", "out", "--resume"}).errors,
             Catch::Contains("the file suite.yaml"));
  CHECK_THAT(lab.run_suite(suite, {"--out", "out", "--resume", "--repeat", "2"}).errors, Catch::Contains("--repeat"));
  CHECK(lab.run_suite(suite, {"--out", "out", "--resume"}).verdicts().size() == 1);
}

TEST_CASE("a run ends at its time, its finish-by time or its failure limit") {
  const Lab lab;
  const auto timed = lab.run_suite(quick_cases, {"--for", "2m"});
  CHECK(timed.status == 0);
  CHECK(timed.summary["rig_seconds"] == Approx(135).margin(15));

  const auto bounded = lab.run_suite(quick_cases, {"--repeat", "50", "--finish-by", "2m"});
  CHECK(bounded.summary["rig_seconds"] < 120);
  CHECK(bounded.verdicts().size() == 250);
  CHECK(bounded.verdicts().back() == "skipped");
  CHECK(bounded.status == 3);

  const auto limited =
      lab.run_suite("cases: [{name: a, steps: [{assert: false}]}]", {"--repeat", "4", "--max-failures", "2"});
  CHECK(limited.verdicts() == std::vector<std::string>{"failed", "failed", "skipped", "skipped"});
}

TEST_CASE("shuffling follows the seed") {
  const Lab lab;
  const auto order = [&](const char* seed) {
    const auto run = lab.run_suite(
        "cases: [{name: 'n${n}', examples: [{n: 1}, {n: 2}, {n: 3}, {n: 4}, {n: 5}, {n: 6}], steps: [{wait: 1s}]}]",
        {"--shuffle", "--seed", seed});
    std::vector<double> starts;
    for (const auto& row : run.summary["cases"]) starts.push_back(row["started"]);
    return starts;
  };
  CHECK(order("1") == order("1"));
  CHECK(order("1") != order("2"));
}

TEST_CASE("a retry marks a later pass as flaky and keeps the failure, and --rerun-failed picks what did not pass") {
  const Lab lab;
  const std::string suite =
      R"(cases: [{name: types, terminals: each, steps: [{type: 12}, {see: {text: "0,12", timeout: 1s}}, {press: red}]}])";
  const auto retried = lab.run_suite(suite, {"--retries", "1", "--fault", "missed-press:left@1s"});
  CHECK(retried.status == 0);
  CHECK(retried.summary["cases"][0]["flaky"] == true);
  CHECK(retried.leaks("0,02"));

  CHECK(lab.run_suite(suite, {"--fault", "missed-press:right@1s", "--out", "first"}).status == 1);
  const auto again = lab.run_suite(suite, {"--rerun-failed", "first"});
  CHECK(again.verdicts() == std::vector<std::string>{"passed"});
  CHECK(again.summary["cases"][0]["terminal"] == "right");
}

TEST_CASE("an error is not retried when its outcome is unknown") {
  const auto run = Lab().run_suite("cases: [{name: types, terminals: left, steps: [{type: 123456}]}]",
                                   {"--retries", "2", "--fault", "gantry-reset@9s"});
  CHECK(run.verdicts() == std::vector<std::string>{"error"});
  CHECK_THAT(run.output, !Catch::Contains("attempt 2"));
}

TEST_CASE("a full disk stops the run cleanly, with the journal whole") {
  const Lab lab;
  lab.write("suite.yaml", "rig: twin\n" + quick_cases);
  const std::vector<std::string> command = {"suite.yaml", "--repeat", "12", "--out", "out", "--resume"};
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{500'000, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  support::Program program(lab, command);
  setrlimit(RLIMIT_FSIZE, &usual);
  const auto full = program.wait();
  CHECK(full.status == 3);
  CHECK_THAT(full.errors, Catch::Contains("the run was stopped"));
  const auto verdicts = lab.run(command).verdicts();
  CHECK(verdicts.size() == 60);
  CHECK(std::count(verdicts.begin(), verdicts.end(), "passed") >= 57);
}

TEST_CASE("failures and the end are handed to commands as data, never as code") {
  const Lab lab;
  lab.run_suite("cases: [{name: '$(touch injected)', steps: [{assert: false}]}]",
                {"--on-failure", "cat > failure.json", "--on-end", "cat > end.json"});
  CHECK(nlohmann::json::parse(support::file_text(lab / "failure.json"))["name"] == "$(touch injected)");
  CHECK(nlohmann::json::parse(support::file_text(lab / "end.json"))["exit_status"] == 1);
  CHECK_FALSE(exists(lab / "injected"));
}
