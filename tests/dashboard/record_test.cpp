#include <catch2/catch.hpp>
#include <csignal>

#include "tests/dashboard/served.hpp"

namespace {

void click_keys(const Served& recorder, const std::vector<std::string>& keys) {
  for (const auto& key : keys) recorder.order("press", {{"key", key}});
}

void reach_pin_prompt(const Served& recorder) {
  recorder.await_line();
  click_keys(recorder, {"7", "5", "green"});
  recorder.order("step", {{"step", "insert_card"}});
  recorder.await_line("see: {line: Enter PIN}");
}

}  // namespace

TEST_CASE("keys merge into type, a PIN becomes enter_pin, and the suite runs on every terminal") {
  const Lab lab;
  Served recorder(lab, {"record", "keys.yaml", "--rig", "twin", "--speed", "1000"});
  reach_pin_prompt(recorder);
  click_keys(recorder, {"1", "2", "3", "4"});
  CHECK(recorder.await_line()["pin_digits"] == 4);
  click_keys(recorder, {"green"});
  recorder.await_line("see: {line: Approved}");
  recorder.order("step", {{"step", "remove_card"}});
  recorder.await_line();
  recorder.order("save", {{"name", "Pay: 0,75 € # ${now}"}});
  recorder.order("stop");
  CHECK(recorder.program.wait().status == 0);

  CHECK_THAT(support::file_text(lab / "keys.yaml"), Catch::EndsWith(R"(    terminals: each
    steps:
      - type: 75
      - see: 0,75 €
      - press: green
      - see: {line: Insert card}
      - insert_card
      - see: {line: Enter PIN}
      - enter_pin
      - press: green
      - see: {line: Approved}
      - remove_card
)"));
  const auto replay = lab.run({"keys.yaml"});
  CHECK(replay.verdicts() == std::vector<std::string>(3, "passed"));
  CHECK(replay.summary["cases"][0]["name"] == "Pay: 0,75 € # ${now}");
  CHECK(replay.twin("charges") == 3);
}

TEST_CASE("other digits at a PIN prompt become a wrong PIN, and Ctrl-C saves") {
  const Lab lab;
  Served recorder(lab, {"record", "--rig", "twin", "--terminal", "middle", "--speed", "1000"});
  reach_pin_prompt(recorder);
  click_keys(recorder, {"9", "8", "7", "6", "green"});
  recorder.await_line("see: {line: PIN failed}");
  CHECK(recorder.post("press", {{"key", "G0 X0"}}).status == 400);
  CHECK(recorder.post("step", {{"step", "gcode: G0 Z0"}}).status == 400);
  CHECK(recorder.post("save", {{"name", "a\nb"}}).status == 400);
  CHECK(recorder.post("mode", {{"teach", true}}).status == 409);
  const auto picture = recorder.state()["view"]["pictures"][0]["serial"];
  CHECK(recorder.post("touch", {{"picture", picture}, {"from", {0.5, 0.5}}, {"to", {0.5, 0.5}}}).status >= 400);
  recorder.program.signal(SIGINT);
  CHECK(recorder.program.wait().status == 130);
  CHECK_THAT(support::file_text(lab / "recorded.yaml"),
             Catch::Contains("- enter_pin: wrong\n") && !Catch::Contains("9876"));
}

TEST_CASE("a step that fails is not recorded, and starting over brings the terminal back") {
  const Lab lab;
  const Served recorder(lab, {"record", "--rig", "config/rigs/touch.yaml", "--speed", "1000"});
  recorder.await_line();
  click_keys(recorder, {"7", "green"});
  recorder.await_line("see: {line: Insert card}");
  click_keys(recorder, {"5"});  // That screen has no digits.
  const auto refused = recorder.await([](auto& state) { return state["problem"] != ""; });
  CHECK_THAT(refused["problem"], Catch::StartsWith("Not recorded"));
  CHECK_THAT(refused["lines"].dump(), !Catch::Contains("type: 5"));
  recorder.order("restart");
  CHECK(recorder.await_line()["lines"].empty());
  click_keys(recorder, {"4"});
  recorder.await_line("see: 0,04 €");
}

TEST_CASE("a key that is taught from the page can then be recorded") {
  const Lab lab;
  lab.edit("config/models/touch.yaml", "  7: [13, -10, 10]\n", "");
  const Served recorder(lab, {"record", "--rig", "config/rigs/twin.yaml", "--terminal", "right", "--speed", "1000"});
  recorder.await_line();
  CHECK(recorder.post("press", {{"key", "7"}}).status == 400);
  CHECK(recorder.post("teach", {{"key", "d"}}).status == 409);
  recorder.order("mode", {{"teach", true}});
  const auto teach = [&](const std::string& key, const std::string& text = "") {
    REQUIRE(support::eventually([&] { return recorder.post("teach", {{"key", key}, {"text", text}}).status == 200; }));
  };
  teach("g", "213 248");
  CHECK(recorder.post("teach", {{"key", "m"}, {"text", "7\ndddd"}}).status == 400);
  teach("4");
  for (int step = 0; step < 15; ++step) teach("d");  // To the safe height, and then a millimetre at a time.
  teach("m", "7");
  teach("w");
  recorder.await([](auto& state) {
    return state["lesson"].dump().find("Wrote") != std::string::npos && !state["view"]["pictures"].empty();
  });
  CHECK_THAT(support::file_text(lab / "config/models/touch.yaml"), Catch::Contains("7: [13, -10, 10]"));
  recorder.order("mode", {{"teach", false}});
  recorder.await_line();
  click_keys(recorder, {"7"});
  recorder.await_line("see: 0,07 €");
}
