#include <catch2/catch.hpp>
#include <csignal>

#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

TEST_CASE("three different terminals take a payment through ptys and an MJPEG stream") {
  Lab lab;
  support::Program twin(lab, {"twin", "--out", "served"});
  REQUIRE(twin.wait_for_output("serving"));
  const auto second = support::run_program(lab, {"twin", "--out", "served"});
  CHECK(second.status == 3);
  CHECK_THAT(second.errors, Contains("another twin"));

  const auto run = lab.run_suite(R"(
cases:
  - name: Pay
    terminals: each
    steps:
      - start purchase: {digits: 7, shown: "0,07"}
      - present card
      - pay with the right PIN
      - expect approval
      - take card back
)",
                                 {"--rig", "served/rig.yaml"});
  CHECK(run.status == 0);
  CHECK(run.verdicts() == std::vector<std::string>(3, "passed"));
  CHECK(run.summary["simulated"] == true);

  twin.signal(SIGINT);
  const auto ended = twin.wait();
  CHECK(ended.status == 0);
  const auto counters = support::file_text(lab / "served/counters.json");
  CHECK_THAT(counters, Contains(R"("collisions":0,"charges":3,"prompt_timeouts":0)"));
  CHECK_THAT(ended.output, Contains(counters));
  CHECK_FALSE(is_symlink(lab / "served/gantry"));
}

TEST_CASE("the card ledger lasts across runs, until it is reset or the twin's cards are new") {
  Lab lab;
  lab.edit("config/rigs/twin.yaml", "left-card: {pin: 1234}", "left-card: {pin: '0087', tries: 2}");
  const std::vector<std::string> serve = {"twin", "--rig", "config/rigs/twin.yaml", "--out", "served"};
  support::Program twin(lab, serve);
  REQUIRE(twin.wait_for_output("serving"));
  CHECK_THAT(support::file_text(lab / "served/rig.yaml"), Contains("0087"));
  const auto wrong_pin = [&] {
    return lab.run_suite("cases: [{name: Wrong, terminals: [left], steps: [{enter_pin: wrong}, {press: green}]}]",
                         {"--rig", "served/rig.yaml"});
  };
  const auto ledger = [&] { return support::run_program(lab, {"cards"}).output; };

  CHECK(wrong_pin().status == 0);
  CHECK_THAT(ledger(), Contains("left-card: 1 wrong"));
  const auto refused = wrong_pin();
  CHECK(refused.status != 0);
  CHECK_THAT(refused.output + refused.errors, Contains("last try"));
  CHECK_THAT(support::run_program(lab, {"cards", "--reset", "left-card"}).output, Contains("left-card: 0 wrong"));
  CHECK(wrong_pin().status == 0);

  twin.signal(SIGTERM);
  CHECK(twin.wait().status == 0);
  support::Program next_twin(lab, serve);
  REQUIRE(next_twin.wait_for_output("serving"));
  CHECK_THAT(ledger(), Contains("left-card: 0 wrong"));
}
