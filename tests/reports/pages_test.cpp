#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <iostream>

#include "tests/control/ordered.hpp"
#include "tests/reports/fixtures.hpp"
#include "tests/reports/sample_run.hpp"
#include "tests/support/files.hpp"

using namespace fixtures;
using Catch::Contains;

namespace {

bool browser_is_installed() {
  if (run_command("command -v chromium").status == 0) return true;
  std::cout << "SKIPPED: needs chromium\n";
  return false;
}

/// What a page's scripts have drawn, as HTML. `address` is a file of the folder, with any #filter.
std::string drawn(const support::ScratchFolder& folder, const std::string& address) {
  const auto document =
      run_command(fmt::format("chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                              "--user-data-dir='{0}/browser' --virtual-time-budget=20000 --dump-dom "
                              "'file://{0}/{1}' 2>/dev/null",
                              folder.path().string(), address))
          .output;
  const auto begin = document.find("<main>");
  REQUIRE(begin != std::string::npos);
  CHECK(document.find("<p class=\"trouble\"") == std::string::npos);
  return document.substr(begin, document.find("</main>") - begin);
}

void report_on_soak(const std::filesystem::path& folder) {
  samples::write_journal(folder, {.cases = 400, .drift_seconds = 1, .picture_bytes = 0});
  reports::write_reports(folder);
}

/// 3,000 cases, of which one has 20,000 steps and fails near their end.
void report_on_long_run(const std::filesystem::path& folder) {
  std::vector<CaseRecord> records;
  records.reserve(3000);
  for (int id = 0; id < 3000; ++id) records.push_back(samples::logging_case(id, id == 2500 ? 20'000 : 1));
  records[2500].verdict = records[2500].steps[19'000].verdict = Verdict::failed;
  report_on(folder, records);
}

}  // namespace

TEST_CASE("the report groups failures by cause, critical ones first, each with its deciding frame") {
  const support::ScratchFolder folder;
  std::vector records{purchase(0, Verdict::failed), purchase(1, Verdict::error), purchase(2, Verdict::failed),
                      purchase(3, Verdict::failed)};
  records[0].critical = false;
  records[2].steps.push_back({.name = "teardown", .verdict = Verdict::failed, .pictures = {{.jpeg = "later"}}});
  report_on(folder.path(), records);
  const auto causes = page_data(folder / "report.html")["failures"]["causes"];
  REQUIRE(causes.size() == 3);
  CHECK(causes[0]["count"] == 2);
  CHECK(causes[0]["step"]["source"] == "k.yaml:9");
  CHECK(causes[0]["step"]["frame"]["file"] == "evidence/case-2-1-1.jpg");
  CHECK(causes[1]["cases"][0]["outcome"] == "error");
  CHECK(causes[2]["cases"][0]["critical"] == false);
}

TEST_CASE("flaky means retried or mixed on one terminal, not broken on one or upset by the rig") {
  const support::ScratchFolder folder;
  std::vector records{purchase(0),
                      purchase(1, Verdict::error),
                      purchase(2, Verdict::failed),
                      purchase(3),
                      purchase(4, Verdict::failed),
                      purchase(5, Verdict::failed),
                      purchase(5, Verdict::passed, 2)};
  records[2].terminal = "right";
  records[3].key = records[4].key = "mixed";
  records[5].key = records[6].key = "retried";
  report_on(folder.path(), records);
  const auto flaky = page_data(folder / "report.html")["flaky"]["cases"];
  REQUIRE(flaky.size() == 2);
  CHECK(flaky[0]["id"] == 4);
  CHECK(flaky[1]["retried"] == 1);
}

TEST_CASE("the report shows what did not run, where stays would gain, and how long devices were down") {
  const support::ScratchFolder folder;
  using Kind = reports::RigEvent::Kind;
  auto journal = Journal::create(folder.path(), two_terminals());
  for (const auto& [time, kind] :
       {std::pair{5.0, Kind::crash}, {6.0, Kind::fault}, {45.0, Kind::recovered}, {50.0, Kind::withdrawn}}) {
    journal.add(reports::RigEvent{time, kind, "left"});
  }
  journal.finish_cases(std::vector{purchase(0), purchase(1), purchase(2, Verdict::failed)});
  reports::write_reports(folder.path());
  const auto data = page_data(folder / "report.html");
  const auto& rows = data["coverage"]["rows"];
  CHECK(rows[0]["cells"][0]["tally"]["passed"] == 2);
  CHECK(rows[0]["cells"][0]["id"] == 2);
  CHECK(rows[0]["cells"][1].is_null());
  CHECK(rows[1] == nlohmann::json{{"suite", "Payments"}, {"name", "Refund"}, {"cells", {nullptr, nullptr}}});
  CHECK(data["stays"][0] ==
        nlohmann::json{
            {"source", "k.yaml:9"}, {"step", "see: Approved"}, {"varies", false}, {"count", 2}, {"seconds", 3}});
  CHECK(data["events"]["devices"][0]["down_seconds"] == 40);
  CHECK(data["events"]["devices"][0]["recovered"] == false);
  CHECK(data["trend"].empty());
  CHECK(data["responses"]["steps"].empty());
}

TEST_CASE("a soak's report finds the drift of one terminal and of no other") {
  const support::ScratchFolder folder;
  report_on_soak(folder.path());
  const auto data = page_data(folder / "report.html");
  std::vector<std::string> drifted;
  for (const auto& step : data["responses"]["steps"]) {
    for (const auto& series : step["series"]) {
      if (!series.contains("drift")) continue;
      CHECK(series["terminal"] == "middle");
      drifted.push_back(step["arguments"]);
    }
  }
  CHECK_THAT(drifted, Catch::VectorContains(std::string("Approved")));
  int cases = 0;
  for (const auto& slice : data["trend"]) cases += slice["cases"].get<int>();
  CHECK(cases == 400);
  double busy = 0;
  for (const auto& slice : data["gantry"]["busy_slices"]) busy += slice.get<double>();
  CHECK(busy == Approx(data["gantry"]["busy_seconds"].get<double>()).margin(0.1));
}

TEST_CASE("a browser draws every section of a soak's report") {
  if (!browser_is_installed()) return;
  const support::ScratchFolder folder;
  report_on_soak(folder.path());
  const auto page = drawn(folder, "report.html");
  for (const auto* words : {"middle slowed down", "Pass rate over time", "see: Amount #", "class=\"span press\"",
                            "would gain from stays", "Flaky cases", "with this cause", "colour-tft"}) {
    INFO(words);
    CHECK(Contains(words).match(page));
  }
  CHECK_FALSE(Contains("NaN").match(page));
}

TEST_CASE("a browser shows users' text as text") {
  if (!browser_is_installed()) return;
  const support::ScratchFolder folder;
  const std::string text = "</script><i>€</i><!--<script>";
  auto record = purchase(0, Verdict::failed);
  auto& step = record.steps[2];
  record.suite = record.name = record.message = record.terminal = record.model = record.tags[0] = text;
  step.name = step.arguments = step.message = step.source = step.pictures[0].text = text;
  report_on(folder.path(), {record});
  for (const auto* file : {"report.html", "log.html"}) {
    CHECK_THAT(drawn(folder, file), Contains("<pre>&lt;/script&gt;&lt;i&gt;€&lt;/i&gt;") && Contains("case-0-1-1.jpg"));
    CHECK_FALSE(Contains("<i>€").match(support::file_text(folder / file)));
  }
}

TEST_CASE("the pages of a long run stay small") {
  const support::ScratchFolder folder;
  report_on_long_run(folder.path());
  CHECK(file_size(folder / "log.html") < 1'000'000);
  CHECK(file_size(folder / "report.html") < 200'000);
}

TEST_CASE("a browser loads the parts of a long log that a filter or a search needs") {
  if (!browser_is_installed()) return;
  const support::ScratchFolder folder;
  report_on_long_run(folder.path());
  const auto failed = drawn(folder, "log.html#outcome=failed");
  CHECK(Contains("Line 19000 of case 2500").match(failed));
  CHECK(Contains("Show more (19,000 steps)").match(failed));
  CHECK(Contains("1 result.").match(failed));
  CHECK_THAT(drawn(folder, "log.html#search=0+OF+CASE+2999"), Contains("Line 0 of case 2999") && Contains("1 result."));
}

TEST_CASE("the report draws a search's trace, heat maps and replay, also of a loop that blew up") {
  if (!browser_is_installed()) return;
  const support::ScratchFolder folder;
  const auto loops = linear_loop + ", " + usual_controller("'<b>'", "plant: {num: 1, den: [1, 0]}, pid: {kp: 1e6}");
  std::vector<CaseRecord> records;
  for (const std::string name : {"loop", "'<b>'"}) {
    const auto order =
        order_of("search: {controller: " + name + ", model: step, objective: smoothness, budget: 40}", loops);
    control::Findings findings(order, runs_of(order));
    findings.traces = control::Simulator({}).run({order.description, {findings.shown.point}, {}, true}).traces;
    auto& record = records.emplace_back(purchase(std::ssize(records)));
    record.key = name;
    record.measurements = findings.measurements();
    for (const auto& [file, text] : files_of(findings, std::identity()))
      record.steps[0].attachments.push_back({file, text});
    record.steps[1].attachments = {{"study.json", "not JSON"}};
  }
  report_on(folder.path(), records);
  const auto page = drawn(folder, "report.html");
  for (const auto* part : {"Heat map of steadiness", "smoothness band ±0.05", "href=\"evidence/step-1-1-0-points.csv\"",
                           "- drive: {controller: '&lt;b&gt;', model: step, at: {initial: 0, final: 1}}", "∞"}) {
    CHECK_THAT(page, Catch::Contains(part));
  }
  CHECK(page.find("NaN") == std::string::npos);
}
