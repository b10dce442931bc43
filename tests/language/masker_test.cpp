#include "language/masker.hpp"

#include <catch2/catch.hpp>
#include <random>

TEST_CASE("card numbers keep only their last four digits, and other numbers stay") {
  const language::Masker masker;
  CHECK(masker.mask("PAN 4111111111112345.") == "PAN ************2345.");
  CHECK(masker.mask("3782-822463-10005") == "****-******-*0005");
  CHECK(masker.mask("4111 1111\n1111 2345") == "**** ****\n**** 2345");
  for (const auto* plain : {"2027-01-02 15:56:01", "1 234 567,89 and 9 876 543,21", "123456789012"})
    CHECK(masker.mask(plain) == plain);
}

TEST_CASE("a secret inside a card number hides neither") {
  language::Masker masker;
  masker.add("1111");
  CHECK_THAT(masker.mask("4242 1111 9876 2345"), !Catch::Contains("4242") && !Catch::Contains("9876"));
}

TEST_CASE("a typed secret is also hidden as a screen echoes it") {
  language::Masker masker;
  masker.add("7395");
  CHECK(masker.mask("73,95") == "73,95");
  masker.add_typed("7395");
  CHECK(masker.mask("Amount 73,95 €") == "Amount **** €");
}

TEST_CASE("no secret survives masking, even where secrets overlap") {
  std::mt19937 random(1);
  const auto word = [&](size_t length) {
    std::string text(length, 'a');
    for (auto& letter : text) letter = "abA"[random() % 3];
    return text;
  };
  for (int trial = 0; trial < 1000; ++trial) {
    language::Masker masker;
    const std::vector<std::string> secrets = {word(3), word(5)};
    for (const auto& secret : secrets) masker.add(secret);
    const auto masked = masker.mask(word(8) + secrets[1] + word(8));
    CHECK_FALSE(masker.holds_secret(masked));
  }
}
