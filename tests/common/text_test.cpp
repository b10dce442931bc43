#include "common/text.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "common/regex.hpp"
#include "common/time.hpp"

TEST_CASE("folding ignores case and how an accent was composed") {
  CHECK(common::fold("PÄÄTE\u00a0Valmis") == common::fold("pa\u0308a\u0308te valmis"));
  CHECK(common::fold("a") != common::fold("ä"));
}

TEST_CASE("any bytes become valid text without control characters") {
  CHECK(common::printable("a\x1b[0m\xff\n€") == "a\\x1b[0m\uFFFD\n€");
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string bytes(random() % 20, '\0');
    for (auto& byte : bytes) byte = static_cast<char>(random());
    const auto shown = common::printable(bytes);
    CHECK(common::encode_utf8(common::decode_utf8(shown)) == shown);
    CHECK(common::printable(shown) == shown);
  }
}

TEST_CASE("a suggestion names what is close, or lists what there is") {
  CHECK(common::suggest("geren", {"red", "green"}) == "did you mean 'green'?");
  CHECK(common::suggest("purple", {"red", "green"}) == "choose from red, green");
}

TEST_CASE("durations are written for people") {
  CHECK(common::format_duration(0.08) == "80 ms");
  CHECK(common::format_duration(59.99) == "1 min 00 s");
  CHECK(common::format_duration(11100) == "3 h 05 min");
}

TEST_CASE("a regex gives its groups, and is refused if malformed or stopped if it runs away") {
  CHECK(common::Regex(R"(^(\d+),(\d+)( €)?$)").search("Amount\n12,50")->groups ==
        std::vector<std::string>{"12,50", "12", "50", ""});
  CHECK_THROWS_AS(common::Regex("(unclosed"), common::RegexError);
  CHECK_THROWS_WITH(common::Regex("^(a+)+$").search(std::string(60, 'a') + "b"), Catch::Contains("ran away"));
}
