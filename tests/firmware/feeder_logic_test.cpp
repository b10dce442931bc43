#include "firmware/feeder_logic.hpp"

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <random>
#include <sstream>
#include <string>

namespace {

using firmware::FeederLogic;

std::string output_of(FeederLogic& logic) {
  std::string text;
  while (logic.has_output()) text += logic.take_output();
  return text;
}

std::string answer_to(FeederLogic& logic, const std::string& input, uint32_t now_ms = 0) {
  for (const char byte : input) logic.receive(byte, now_ms);
  logic.advance(now_ms);
  return output_of(logic);
}

FeederLogic with_cards_out() {
  FeederLogic logic(firmware::Angles{{30, 30, 30}});
  output_of(logic);
  return logic;
}

}  // namespace

TEST_CASE("A sweep from 30 to 120 degrees takes a second, even when the clock wraps") {
  const uint32_t start_ms = GENERATE(0U, 0xffffff00U);
  FeederLogic logic = with_cards_out();
  CHECK(answer_to(logic, "2 120\n", start_ms).empty());
  CHECK(logic.ms_until_arrival() == 1000);
  CHECK(answer_to(logic, "?\n", start_ms + 500) == "feeder 1.0 angles 30 75 30 power on on on\r\n");
  CHECK(answer_to(logic, "", start_ms + 999).empty());
  CHECK(answer_to(logic, "", start_ms + 1000) == "ok 2 120\r\n");
  CHECK_FALSE(logic.sweeping());
}

TEST_CASE("A new command turns a sweeping servo round where it is") {
  FeederLogic logic = with_cards_out();
  answer_to(logic, "1 120\n");
  CHECK(answer_to(logic, "1 30\n", 400).empty());
  CHECK(logic.angles().degrees[0] == 66);
  CHECK(answer_to(logic, "", 800) == "ok 1 30\r\n");
  CHECK(answer_to(logic, "", 2000).empty());
}

TEST_CASE("Line ends and spacing are forgiven") {
  FeederLogic logic = with_cards_out();
  CHECK(answer_to(logic, GENERATE("3 30\n", "3 30\r\n", "3 30\r", "\n  3   030 \n")) == "ok 3 30\r\n");
}

TEST_CASE("A bad line gets one error and changes nothing") {
  const std::string line =
      GENERATE("0 90", "4 90", "1", "1 181", "1 -5", "1 9.5", "1 90 2", "1 65626", "257 90", "1x 9", "AT", "??", "? 1",
               "power", "power 0 off", "power 4 off", "power 1", "power 1 of", "power 1 on off", "power1 off",
               "1 9\xb0", "1 90                              1");
  CAPTURE(line);
  FeederLogic logic = with_cards_out();
  const std::string answer = answer_to(logic, line + "\n");
  CHECK(answer.starts_with("error "));
  CHECK(std::count(answer.begin(), answer.end(), '\n') == 1);
  CHECK(answer_to(logic, "?\n", 5000) == "feeder 1.0 angles 30 30 30 power on on on\r\n");
  CHECK(logic.pulse_us(1) == 0);
}

TEST_CASE("Random input and a slow reader never give a torn line or a pulse out of range") {
  const std::array<std::string, 10> pieces{"1", "2 ", "3 ", "8", "0", "\n", "\n", "?", "power 2 off", "\xff"};
  std::mt19937 random(5);
  FeederLogic logic = with_cards_out();
  std::string output;
  bool in_range = true;
  for (uint32_t now_ms = 0; now_ms < 200'000; now_ms += 5) {
    for (const char byte : pieces[random() % pieces.size()]) logic.receive(byte, now_ms);
    logic.advance(now_ms);
    if (random() % 40 == 0) output += output_of(logic);
    const int width_us = logic.pulse_us(1 + random() % 3);
    in_range = in_range && (width_us == 0 || (width_us >= 544 && width_us <= 2400));
  }
  CHECK(in_range);
  CHECK(logic.pulse_us(3) != 0);
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("ok ") && !line.starts_with("error ") && !line.starts_with("feeder ")) FAIL(line);
  }
}
