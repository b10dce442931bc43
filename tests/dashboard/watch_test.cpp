#include <catch2/catch.hpp>

#include "tests/dashboard/served.hpp"

namespace {

constexpr auto watched_purchases = R"(suite: Purchases
rig: twin
import: scenarios/keywords/payment.yaml
cases:
  - name: A purchase
    terminals: [left, middle]
    steps:
      - enter amount: {digits: 5, shown: "0,05 €"}
      - confirm amount
      - present card
      - pay with the right PIN
      - expect approval
      - take card back
      - see: {text: Terminal ready, stays: true}
)";

nlohmann::json summary_in(const std::filesystem::path& folder) {
  return nlohmann::json::parse(support::file_text(folder / "summary.json"));
}

}  // namespace

TEST_CASE("watching a run, pictures and all, changes nothing in its results") {
  const Lab lab;
  lab.write("suite.yaml", watched_purchases);
  const auto unwatched = lab.run({"suite.yaml", "--fault", "camera-freeze@8s"});
  Served watched(lab, {"suite.yaml", "--fault", "camera-freeze@8s", "--out", "watched", "--watch", "--speed", "2"});
  const auto looked = watched.await([](auto& state) { return !state["view"]["pictures"].empty(); });
  CHECK(looked["run"]["simulated"] == true);
  CHECK(watched.get("/picture/" + looked["view"]["pictures"][0]["serial"].dump()).body.starts_with("\xFF\xD8"));
  watched.order("speed", {{"speed", 1000}});
  CHECK(watched.program.wait().status == unwatched.status);
  CHECK(summary_in(lab / "watched") == unwatched.summary);
}

TEST_CASE("a pause lets the cases under way finish, starts no other, and leaves no prompt to expire") {
  const Lab lab;
  lab.write("suite.yaml", watched_purchases);
  Served watched(lab, {"suite.yaml", "--repeat", "2", "--out", "out", "--watch", "--speed", "2"});
  watched.await([](auto& state) { return state["run"].is_object() && state["run"]["queued"] == 2; });
  watched.order("pause");
  CHECK(watched.state()["state"] == "pausing");
  watched.order("speed", {{"speed", 1000}});
  const double paused_at = watched.await_state("paused")["view"]["now"];
  const auto later = watched.await([&](auto& state) { return state["view"]["now"] > paused_at + 100; });
  CHECK(later["run"]["totals"]["passed"] == 2);
  CHECK(later["run"]["queue"][0] == nlohmann::json::parse(R"({"name": "A purchase", "terminal": "left", "round": 2})"));
  CHECK_THAT(watched.get("/metrics").body,
             Catch::Contains("\norchestrator_paused 1\n") && Catch::Contains("\norchestrator_cases_queued 2\n") &&
                 Catch::Contains("\norchestrator_cases_total{terminal=\"left\",verdict=\"passed\"} 1\n"));
  watched.order("resume");
  CHECK(watched.program.wait().status == 0);
  CHECK(summary_in(lab / "out")["twin"]["charges"] == 4);
  CHECK(summary_in(lab / "out")["twin"]["prompt_timeouts"] == 0);
}

TEST_CASE("stop is like Ctrl-C, also in the middle of a long wait") {
  const Lab lab;
  lab.write("suite.yaml", "suite: Slow\nrig: twin\ncases: [{name: A, steps: [insert_card, wait: 50min]}]");
  Served watched(lab, {"suite.yaml", "--out", "out", "--watch", "--speed", "10"});
  watched.await(
      [](auto& state) { return state["run"].is_object() && state["run"]["terminals"][0]["step"] == "wait 50min"; });
  watched.order("stop");
  const auto ended = watched.program.wait();
  CHECK(ended.status == 130);
  CHECK_THAT(ended.output, Catch::Contains("--resume"));
  CHECK(summary_in(lab / "out")["state"] == "interrupted");
}

TEST_CASE("serve starts one run at a time, and tells why one could not start") {
  const Lab lab;
  lab.write("suite.yaml", "suite: Slow\nrig: twin\ncases: [{name: A, steps: [wait: 50min]}]");
  const Served served(lab, {"serve", "suite.yaml", "--results", "kept"});
  served.order("start", {{"suites", {0}}});
  CHECK(served.post("start", {{"suites", {0}}}).status == 409);
  served.await([](auto& state) { return state["view"]["speed"] == 1; });
  served.order("speed", {{"speed", 1000}});
  const auto ended = served.await_state("ended");
  CHECK(summary_in(lab / "kept" / ended["folder"].get<std::string>())["verdict"] == "passed");

  lab.edit("suite.yaml", "wait:", "wiat:");
  served.order("start", {{"suites", {0}}});
  CHECK_THAT(served.await_state("idle")["problem"], Catch::Contains("did you mean 'wait'"));
}
