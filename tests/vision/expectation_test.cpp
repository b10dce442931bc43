#include "vision/expectation.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>
#include <tuple>

#include "common/text.hpp"

namespace {

using Kind = vision::Expectation::Kind;
using Presence = vision::Finding::Presence;

/// `/` separates lines, and `?` marks the character after it as read with little certainty.
vision::Reading screen_of(const std::string& shown) {
  vision::Reading reading{.lines = {{}}};
  float certainty = 1;
  for (const char32_t point : common::decode_utf8(shown)) {
    if (point == U'/') {
      reading.lines.emplace_back();
    } else if (point != U'?') {
      reading.lines.back().text += common::encode_utf8({&point, 1});
      reading.lines.back().certainty.push_back(certainty);
    }
    certainty = point == U'?' ? 0.4F : 1;
  }
  return reading;
}

Presence presence_of(const std::string& pattern, const std::string& shown, Kind kind = Kind::text) {
  return vision::find(screen_of(shown), {kind, pattern}).presence;
}

using Pairs = std::vector<std::pair<std::string, std::string>>;

void check_all(Presence expected, Kind kind, const Pairs& pairs) {
  for (const auto& [pattern, shown] : pairs) {
    INFO("'" << pattern << "' on '" << shown << "'");
    CHECK(presence_of(pattern, shown, kind) == expected);
  }
}

}  // namespace

TEST_CASE("text is found whatever its case and spacing") {
  check_all(Presence::present, Kind::text,
            {{"failed", "PIN failed/Remove card"},
             {"terminal  READY", "Terminal ready"},
             {"2,00", "Amount/2,00 €"},
             {"2,00€", "2,00 €"},
             {"2,00 €", "2,00€"},
             {"2,00", "EUR2,00."},
             {"Remove card", "Remove/card"},
             {"HYVÄKSYTTY", "Hyväksytty"},
             {"Hyva\u0308ksytty", "Hyväksytty"},
             {"1000,00", "1 000,00"},
             {"1 000,00", "1000,00"},
             {"2,00", "12,00 2,00"},
             {"2", "1, 2, 3"},
             {"-2,00", "Refund -2,00"},
             {"Enter PIN", "Enter PIN/?*?*?x"},
             {"2,00", "1/2,00"},
             {"100", "2,00 100"}});
}

TEST_CASE("only whole words and whole numbers count") {
  check_all(Presence::absent, Kind::text,
            {{"2,00", "12,00"},
             {"2,00", "2,000"},
             {"2,00", "2,00,5"},
             {"2,00", "1.2,00"},
             {"2,00", "-2,00"},
             {"2,00", "2.00"},
             {"2", "2,00"},
             {"00", "2,00"},
             {"2,", "2,00"},
             {"50", ",50"},
             {"12,00", "1 2,00"},
             {"1 2", "12"},
             {"12,00", "1/2,00"},
             {"2,00", "2,/00"},
             {"2,00 €", "2,00 $"},
             {"prove", "Approved"},
             {"Approved", "Unapproved"},
             {"Not approved", "Approved"},
             {"Hyvaksytty", "Hyväksytty"},
             {"Approved", "Enter PIN/?*?*?x"},
             {"3,00", "Am?ount 2,00"}});
}

TEST_CASE("doubted characters prove neither presence nor absence") {
  check_all(Presence::doubtful, Kind::text,
            {{"2,00", "2,?00"},
             {"2,80", "2,?00"},
             {"2,00", "?12,00"},
             {"2,00", "?'2,00"},
             {"2,00", "1? 2,00"},
             {"2,00", "l2,00"},
             {"2,0", "2,0O"},
             {"234,00", "1 234,00"},
             {"Approved", "Appr?0ved"},
             {"Approved", "Ap?roved"},
             {"Approved", "App?.roved"},
             {"2,00", "2? 00"},
             {" ", "Approved"}});
}

TEST_CASE("a line must be equal as a whole") {
  check_all(Presence::present, Kind::line, {{"approved", "Approved/Remove card"}, {"2,00€", "Amount/2,00 €"}});
  check_all(Presence::absent, Kind::line,
            {{"Approved", "Not approved"}, {"Approved", "N?ot approved"}, {"Remove card", "Remove/card"}});
  check_all(Presence::doubtful, Kind::line, {{"Approved", "?. Approved"}, {"Approved", "Approve?b"}});
}

TEST_CASE("a regex gives its captures only from undoubted text") {
  const auto found = vision::find(screen_of("Am?ount/12,50 €"), {Kind::regex, R"(^(\d+),(\d\d))"});
  CHECK(found.presence == Presence::present);
  CHECK(found.groups == std::vector<std::string>{"12,50", "12", "50"});
  check_all(Presence::doubtful, Kind::regex, {{R"(\d+,\d\d)", "1?2,50"}, {R"(\d+,\d\d)", "?l2,50"}, {"OK", "?0K"}});
  check_all(Presence::absent, Kind::regex, {{R"(\d)", "Enter PIN/*?*"}});
}

TEST_CASE("readers that disagree on a digit never pass") {
  auto reading = screen_of("Total 20,00");
  reading.lines[0].second_reading = GENERATE("Total 28,00", "Total 120,00", "Total 2,00");
  CHECK(vision::find(reading, {Kind::text, "20,00"}).presence == Presence::doubtful);
  CHECK(vision::find(reading, {Kind::line, *reading.lines[0].second_reading}).presence == Presence::doubtful);
  CHECK(vision::find(reading, {Kind::regex, R"(\d+,\d+)"}).presence == Presence::doubtful);
  CHECK(vision::find(reading, {Kind::text, "Total"}).presence == Presence::present);
}

TEST_CASE("a reading with a problem is always doubtful") {
  auto reading = screen_of("Approved");
  reading.problem = "glare";
  const auto kind = GENERATE(Kind::text, Kind::line, Kind::regex);
  CHECK(vision::find(reading, {kind, "Approved"}).presence == Presence::doubtful);
  CHECK(vision::find(reading, {kind, "Declined"}).presence == Presence::doubtful);
}

TEST_CASE("an amount is present exactly when it is the one shown") {
  std::mt19937 random(1);
  const auto amount = [&] { return fmt::format("{},{}0", random() % 23, random() % 2); };
  for (int i = 0; i < 2000; ++i) {
    const auto shown = amount();
    const auto wanted = amount();
    REQUIRE(presence_of(wanted, "Amount/" + shown + " €") == (shown == wanted ? Presence::present : Presence::absent));
  }
}
