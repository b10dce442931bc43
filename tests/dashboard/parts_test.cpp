#include <catch2/catch.hpp>
#include <random>

#include "dashboard/check_finder.hpp"
#include "dashboard/run_board.hpp"
#include "dashboard/suite_file.hpp"
#include "tests/execution/planned.hpp"

namespace {

using dashboard::literal;

std::vector<std::string> texts_of(const std::vector<dashboard::WrittenStep>& steps) {
  std::vector<std::string> texts(steps.size());
  std::ranges::transform(steps, texts.begin(), &dashboard::WrittenStep::yaml);
  return texts;
}

void type_characters(dashboard::Recording& recording, const std::string& text) {
  for (const char character : text) recording.add_input({"type", literal({character})}, "1234");
}

dashboard::SeenScreen screen_with(const std::vector<std::string>& lines, double since_input = 1) {
  dashboard::SeenScreen seen{.since_input = since_input};
  for (const auto& line : lines) seen.reading.lines.push_back({.text = line, .confidence = 1, .second_reading = line});
  return seen;
}

}  // namespace

TEST_CASE("the card's PIN is kept out of a recording even if its prompt went unnoticed") {
  dashboard::Recording recording;
  type_characters(recording, "1234");
  recording.add_input({"tap_card"});
  type_characters(recording, "1234");
  CHECK(texts_of(recording.steps()) == std::vector<std::string>{"type: 1234", "tap_card", "enter_pin"});
}

TEST_CASE("a ticked check parts two numbers, and one that the user has left stays out") {
  dashboard::Recording recording;
  type_characters(recording, "1");
  recording.offer({{"see", literal("0,01")}});
  recording.choose(2, true);
  type_characters(recording, "20");
  recording.offer({{"see", literal("1,20")}});
  recording.choose(4, false);
  recording.add_input({"press", literal("green")});
  CHECK(texts_of(recording.steps()) == std::vector<std::string>{"type: 1", "see: 0,01", "type: 20", "press: green"});
}

TEST_CASE("checks hold on the new screen only, allow for a slow one, and hold no secret") {
  using Texts = std::vector<std::string>;
  language::Masker secrets;
  secrets.add_typed("8642");
  dashboard::CheckFinder finder;
  const auto checks = [&](const dashboard::SeenScreen& seen) { return texts_of(finder.advance(seen, secrets)); };
  CHECK(checks(screen_with({"Not approved"})).empty());
  CHECK(checks(screen_with({"Approved", "2,00"})) == Texts{"see: {line: Approved}", "see: 2,00"});
  CHECK(checks(screen_with({"Approved"})) == Texts{"not_see: 2,00"});
  CHECK(checks(screen_with({"Approved", "86,42", "4111 1111 1111 1111", "****"})).empty());
  CHECK(checks(screen_with({"Ready"}, 41.2)) == Texts{"see: {line: Ready, timeout: 47s}"});
}

TEST_CASE("whatever a screen says is read back from the suite as that text") {
  const std::vector<std::string> pieces = {"${a}", "$",    ": ", " #", "'",   "\"", "{",  "]",  ",",
                                           "- ",   "null", "~",  "€",  "007", "*",  "&a", "\\", "%"};
  const dashboard::SuiteFile file("unused.yaml", "twin");
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string text;
    for (size_t count = 1 + random() % 3; count > 0; --count) text += pieces[random() % pieces.size()];
    for (const auto* key : {"text", "line"}) {
      const dashboard::WrittenStep step{"see", commissioning::map_of({{key, literal(text)}})};
      CAPTURE(text, step.yaml());
      CHECK(language::Variables().text_of(*file.read_back(step).at(0).arguments.find(key)) == text);
    }
  }
}

TEST_CASE("the board counts a retried case once, and shows the terminals of nodes") {
  const auto plan = plan_of("suite: S\ncases: [{name: A, steps: [press: 1]}, {name: B, steps: [press: 1]}]");
  dashboard::RunBoard board(*plan, 2, {0});
  board.nodes_changed({{"rig \"1\"", "127.0.0.1:1", "connected", {"left"}}, {"two", "127.0.0.1:2", "lost", {}, false}});
  reports::CaseRecord record{.id = 2, .name = "A", .terminal = "rig \"1\"/left", .node = "rig \"1\""};
  for (const auto verdict : {reports::Verdict::failed, reports::Verdict::passed}) {
    board.case_began(record, 0);
    board.step_began("rig \"1\"/left", "press 1", 0);
    CHECK(board.to_json()["terminals"].back()["step"] == "press 1");
    record.verdict = verdict;
    board.case_finished(record, 1);
    ++record.attempt;
  }
  const auto shown = board.to_json();
  CHECK(shown["terminals"].back()["case"].get<std::string>().empty());
  CHECK(shown["totals"].dump() == R"({"passed":1,"failed":0,"error":0,"skipped":0})");
  CHECK(shown["queued"] == 2);
  CHECK(shown["queue"].size() == 2);
  CHECK_THAT(board.metrics(),
             Catch::Contains(R"(node_up{node="rig \"1\""} 1)") && Catch::Contains(R"(node_up{node="two"} 0)"));
}
