#include <catch2/catch.hpp>

#include "tests/end_to_end/lab.hpp"

namespace {

const std::string wrong_pins = R"(
teardown: [remove_card, {press: red}, {see: {text: ready, stays: true}}]
cases:
  - name: wrong ${n}
    terminals: left
    examples: [{n: 1}, {n: 2}, {n: 3}]
    steps: [{start purchase: {digits: 1, shown: "0,01"}}, present card, {enter_pin: wrong}, {press: green}, {see: failed}]
)";
const std::string right_pin = R"(
  - name: right
    terminals: left
    steps: [{start purchase: {digits: 1, shown: "0,01"}}, present card, pay with the right PIN, expect approval]
)";

std::string text_in_saved_frames(const Lab& lab, const RunResult& run) {
  std::vector<std::string> command = {"read"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(run.out)) {
    if (file.path().extension() == ".jpg") command.push_back(file.path());
  }
  REQUIRE(command.size() > 1);
  return support::run_program(lab, command).output;
}

}  // namespace

TEST_CASE("a card's last try is never spent on a wrong PIN") {
  const Lab lab;
  const auto refused = lab.run_suite(wrong_pins);
  CHECK(refused.verdicts() == std::vector<std::string>{"passed", "passed", "error"});
  CHECK_THAT(refused.message(2), Catch::Contains("left-card") && Catch::Contains("last try"));
  CHECK(refused.twin("blocked_cards") == 0);

  const auto reordered = lab.run_suite(wrong_pins + right_pin);
  CHECK(reordered.verdicts() == std::vector<std::string>(4, "passed"));
  CHECK(reordered.twin("blocked_cards") == 0);
}

TEST_CASE("a PIN that the card does not take is tried no more than it can bear") {
  const Lab lab;
  lab.edit("config/rigs/twin.yaml", "left-card: {pin: 1234}", "left-card: {pin: 4321}");
  const auto run =
      lab.run_suite(wrong_pins + right_pin, {"--rig", "config/rigs/twin.yaml", "--case", "right", "--repeat", "4"});
  CHECK(run.verdicts() == std::vector<std::string>{"failed", "failed", "error", "error"});
  CHECK(run.twin("blocked_cards") == 0);
}

TEST_CASE("a secret appears in no output, however it flows") {
  const Lab lab;
  lab.write("password.txt", "hunter-two-secret\r\n");
  const auto run = lab.run_suite(R"(
variables:
  code: {secret: {env: CODE}}
  password: {secret: {file: password.txt}}
keywords:
  pass on: {parameters: [value], steps: [{log: "got ${value}"}]}
cases:
  - name: named ${code}
    terminals: each
    steps:
      - pass on: {value: "${password}"}
      - set: {doubled: {eval: code * 2}}
      - type: ${code}
      - read: {regex: '(\d+,\d\d)', into: shown}
      - log: ${shown} ${doubled}
      - see: {text: "${password}", timeout: 1s}
  - {name: asserts, steps: [{assert: password == code}]})",
                                 {}, {"CODE=7395186"});
  CHECK(run.verdicts() == std::vector<std::string>(4, "failed"));
  for (const auto* secret : {"7395186", "73951,86", "14790372", "hunter-two"}) {
    CAPTURE(secret);
    CHECK_FALSE(run.leaks(secret));
  }
  CHECK(run.leaks("got ****"));
  CHECK_THAT(text_in_saved_frames(lab, run), !Catch::Contains("951"));
}

TEST_CASE("card numbers are masked in text and in saved frames") {
  const Lab lab;
  lab.edit("config/twin/twin.yaml", "  middle:\n", "  middle:\n    card_number: 4111 1111 1111 2345\n");
  const auto run = lab.run_suite(R"(
cases:
  - name: pays
    terminals: middle
    steps: [{start purchase: {digits: 5, shown: "0,05"}}, present card, pay with the right PIN, expect approval])",
                                 {"--rig", "config/rigs/twin.yaml"});
  CHECK(run.status == 0);
  CHECK(run.leaks("**** 2345"));
  CHECK_FALSE(run.leaks("4111 1111"));
  CHECK_THAT(text_in_saved_frames(lab, run), !Catch::Contains("1111"));
}
