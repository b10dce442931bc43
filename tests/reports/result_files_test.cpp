#include <fmt/core.h>

#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "tests/reports/fixtures.hpp"
#include "tests/support/files.hpp"

using namespace fixtures;
using Catch::Contains;

namespace {

constexpr auto report_files = {"summary.json", "junit.xml", "output.xml", "report.html", "log.html"};

/// One of each outcome: passed, failed, error, skipped, non-critical failure, flaky, and a pass in a second suite.
std::vector<CaseRecord> every_outcome() {
  std::vector records{purchase(6),
                      purchase(0),
                      purchase(1, Verdict::failed),
                      purchase(2, Verdict::error),
                      purchase(3, Verdict::skipped),
                      purchase(4, Verdict::failed),
                      purchase(5, Verdict::failed),
                      purchase(5, Verdict::passed, 2)};
  records[0].suite = "Another";
  records[5].critical = false;
  return records;
}

std::string awkward_text(std::mt19937& random) {
  const std::vector<std::string> pieces = {
      "<", "&",  "]]>",          "\"",           "'",        "</script>",    "<!--",  "\r\n", "\t",
      "€", "{}", "\xEF\xBF\xBF", "\xED\xA0\x80", "\xC0\x80", "\xE2\x80\xA8", "*HTML*"};
  std::string text;
  for (auto count = random() % 8; count > 0; --count) {
    text += random() % 2 == 0 ? pieces[random() % pieces.size()] : std::string(1, static_cast<char>(random()));
  }
  return text;
}

void write_awkward_run(const std::filesystem::path& folder) {
  std::mt19937 random(3);
  const auto text = [&] { return awkward_text(random); };
  const auto number = [&] { return std::array{0.0, 1.25, -3.0, 1e300, common::never, std::nan("")}[random() % 6]; };
  const auto verdict = [&] { return static_cast<Verdict>(random() % 4); };
  auto journal =
      Journal::create(folder, {.rig = text(), .started_unix_s = 1'700'000'000, .terminals = {{text(), text()}}});
  std::vector<CaseRecord> records;
  for (int i = 0; i < 200; ++i) {
    records.push_back({i / 2,
                       1 + i % 2,
                       text(),
                       text(),
                       text(),
                       text(),
                       text(),
                       {text(), text()},
                       text(),
                       text(),
                       text(),
                       text(),
                       random() % 2 == 0,
                       verdict(),
                       text(),
                       number(),
                       number(),
                       {{text(), number()}}});
    for (int step = 0; step < (i == 1 ? 400 : 5); ++step) {
      records.back().steps.push_back({i == 1 ? step : static_cast<int>(random() % 4) - 1,
                                      static_cast<reports::StepRecord::Role>(random() % 3),
                                      text(),
                                      text(),
                                      text(),
                                      number(),
                                      number(),
                                      verdict(),
                                      text(),
                                      {{number(), text(), ""}},
                                      number(),
                                      number()});
    }
    journal.add(reports::RigEvent{number(), static_cast<reports::RigEvent::Kind>(random() % 5), text(), text()});
    journal.add(reports::GantrySpan{text(), reports::GantrySpan::Activity::look, number(), number()});
  }
  journal.begin_case({.id = 1000, .name = text()});
  journal.finish_cases(records);
  reports::write_reports(folder);
}

}  // namespace

TEST_CASE("summary.json lists each case's last attempt by id, with the run's totals") {
  const support::ScratchFolder folder;
  auto journal = Journal::create(folder.path(), two_terminals());
  journal.finish_cases(every_outcome());
  using Activity = reports::GantrySpan::Activity;
  for (const auto activity : {Activity::travel, Activity::wait, Activity::look}) journal.add({"left", activity, 0, 2});
  journal.set_status({State::finished, 70.5, {{"collisions", 0}, {"charges", 3}}});
  reports::write_reports(folder.path());
  const auto json = summary(folder.path());
  CHECK(json["simulated"] == true);
  CHECK(json["state"] == "finished");
  CHECK(json["verdict"] == "failed");
  CHECK(json["seed"] == UINT64_MAX);
  CHECK(json["rig_seconds"] == 70.5);
  CHECK(json["gantry_busy_seconds"] == 4);
  CHECK(json["twin"] == nlohmann::json{{"collisions", 0}, {"charges", 3}});
  CHECK(json["totals"] == nlohmann::json{{"cases", 7},
                                         {"passed", 3},
                                         {"failed", 2},
                                         {"error", 1},
                                         {"skipped", 1},
                                         {"failed_non_critical", 1},
                                         {"flaky", 1},
                                         {"unfinished", 0}});
  std::string verdicts;
  for (const auto& each : json["cases"]) verdicts += each["verdict"].get<std::string>() + " ";
  CHECK(verdicts == "passed failed error skipped failed passed passed ");
  const nlohmann::json expected = {{"suite", "Payments"}, {"name", "Purchase"}, {"terminal", "left"},
                                   {"node", "local"},     {"message", ""},      {"started", 50},
                                   {"seconds", 8},        {"flaky", true},      {"measurements", {{"overshoot", 1.5}}}};
  for (const auto& [field, value] : expected.items()) CHECK(json["cases"][5][field] == value);
}

TEST_CASE("only a finished run with no critical failure or rig error is called passed") {
  const support::ScratchFolder folder;
  int runs = 0;
  const auto verdict_of = [&](const std::vector<CaseRecord>& records, State state = State::finished) {
    const auto run = folder / std::to_string(++runs);
    report_on(run, records, state);
    CHECK_FALSE(summary(run).contains("twin"));
    return summary(run)["verdict"].get<std::string>();
  };
  CHECK(verdict_of({purchase(0), every_outcome()[5]}) == "passed");
  CHECK(verdict_of({purchase(0), purchase(1, Verdict::error)}) == "error");
  CHECK(verdict_of({purchase(0)}, State::interrupted) == "incomplete");
  CHECK(verdict_of({purchase(0)}, State::running) == "incomplete");
  CHECK(verdict_of({purchase(0, Verdict::skipped)}) == "incomplete");
}

TEST_CASE("junit.xml keeps failures, rig errors, non-critical failures and flaky passes apart") {
  const support::ScratchFolder folder;
  report_on(folder.path(), every_outcome());
  const auto junit = [&](const std::string& expression) { return xpath(folder / "junit.xml", expression); };
  CHECK(junit("concat(/*/@tests, /*/@failures, /*/@errors, //testsuite[1]/@skipped)") == "7112");
  CHECK(junit("concat(count(//testcase), count(//failure), count(//error), count(//skipped))") == "7112");
  CHECK(junit("concat(//testsuite[1]/@name, ' ', //testsuite[2]/@name)") == "Payments Another");
  CHECK(junit("string(//testcase[failure]/@name)") == "Purchase (run 2)");
  CHECK_THAT(junit("string(//testcase[5]/skipped/@message)"), Catch::StartsWith("Non-critical failure: expected"));
  CHECK_THAT(junit("string(//testcase[6]/flakyFailure/@message)"), Contains("5,50 EUR"));
}

TEST_CASE("output.xml nests keywords and gives each outcome Robot Framework's nearest status") {
  const support::ScratchFolder folder;
  auto records = every_outcome();
  records[1].steps.push_back({.role = reports::StepRecord::Role::teardown, .name = "tidy"});
  report_on(folder.path(), records);
  const auto robot = [&](const std::string& expression) { return xpath(folder / "output.xml", expression); };
  std::string statuses;
  for (int test = 1; test <= 7; ++test)
    statuses += robot(fmt::format("string((//test)[{}]/status/@status)", test)) + " ";
  CHECK(statuses == "PASS FAIL FAIL SKIP SKIP PASS PASS ");
  CHECK(robot("string(//test[1]/kw[@name='pay']/kw[@name='see']/arg)") == "Approved");
  CHECK(robot("string(//test[1]/kw[2]/@type)") == "TEARDOWN");
  CHECK(robot("string(//test[2]/status/@start)") == "2000-01-01T00:00:10.000000");
  CHECK_THAT(robot("string(//test[3]/status)"), Catch::StartsWith("Rig error: "));
  CHECK(robot("concat(//total/stat/@pass, //total/stat/@fail, //total/stat/@skip)") == "322");
}

TEST_CASE("every report says that a run was simulated, interrupted or killed, and only then") {
  const support::ScratchFolder folder;
  report_on(folder / "interrupted", {}, State::interrupted);
  report_on(folder / "killed", {purchase(0)}, State::running);
  Journal::create(folder / "real", {}).set_status({State::finished});
  reports::write_reports(folder / "real");
  CHECK(summary(folder / "real")["simulated"] == false);
  for (const std::string file : report_files) {
    INFO(file);
    const auto says = [&](const char* run, const char* words) {
      return Contains(words).match(support::file_text(folder / run / file));
    };
    CHECK(says("interrupted", "interrupted"));
    CHECK(says("killed", "killed"));
    CHECK(says("interrupted", file == "summary.json" ? "\"simulated\": true" : "Simulated run"));
    for (const auto* words : {"Simulated", "interrupted", "killed"}) CHECK_FALSE(says("real", words));
  }
}

TEST_CASE("a case that was cut off is shown as not finished, and gets no verdict") {
  const support::ScratchFolder folder;
  {
    auto journal = Journal::create(folder.path(), two_terminals());
    journal.finish_case(purchase(0));
    journal.begin_case(purchase(1));
    journal.touch_case(1);
    reports::write_reports(folder.path());
    CHECK(summary(folder.path())["state"] == "running");
  }
  reports::write_reports(folder.path());
  const auto json = summary(folder.path());
  CHECK(json["state"] == "killed");
  CHECK(json["cases"].size() == 1);
  CHECK(json["unfinished"][0]["touched"] == true);
  for (const auto* file : {"junit.xml", "output.xml", "report.html", "log.html"}) {
    CHECK(Contains("so its outcome is unknown").match(support::file_text(folder / file)));
  }
  CHECK(Journal::resume(folder.path()).open_cases().size() == 1);
}

TEST_CASE("any bytes and any numbers give well-formed reports") {
  const support::ScratchFolder folder;
  write_awkward_run(folder.path());
  CHECK(summary(folder.path())["cases"].size() == 100);
  CHECK(xpath(folder / "junit.xml", "count(//testcase)") == "101");
  CHECK(xpath(folder / "output.xml", "count(//kw)") == "895");
  CHECK(page_data(folder / "log.html")["cases"]["size"] == 201);
  CHECK(page_data(folder / "report.html")["events"]["list"]["size"] == 200);
}

TEST_CASE("the XML files are valid against their schemas, for any bytes and for no cases") {
  const auto schemas = support::test_data("schemas");
  if (!schemas) return;
  const support::ScratchFolder folder;
  write_awkward_run(folder / "awkward");
  report_on(folder / "plain", every_outcome());
  report_on(folder / "empty", {});
  for (const auto* run : {"awkward", "plain", "empty"}) {
    for (const auto& [file, schema] :
         {std::pair{"junit.xml", "jenkins-junit-10.xsd"}, {"output.xml", "robot-result.xsd"}}) {
      const auto check = run_command(fmt::format("xmllint --noout --schema '{}' '{}' 2>&1",
                                                 (*schemas / schema).string(), (folder / run / file).string()));
      INFO(check.output);
      CHECK(check.status == 0);
    }
  }
}
