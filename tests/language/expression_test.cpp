#include "language/expression.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <random>

using language::Value;

namespace {

std::string evaluated(const std::string& source) {
  const std::map<std::string, Value> names = {
      {"groups", {Value::List{{std::string("whole line")}, {80.5}, {19.92}, {1.0}}}},
      {"label", {std::string("1")}},
      {"nine", {Value::Untyped{"9"}}},
      {"ten", {Value::Untyped{"10.0"}}},
      {"code", {Value::Untyped{"009"}}},
      {"amount", {Value::Untyped{"12,50"}}},
      {"flag", {Value::Untyped{"no"}}},
      {"hostile", {Value::Untyped{"' or true or '"}}}};
  return language::Expression(source).evaluate([&](const std::string& name) { return names.at(name); }).to_string();
}

}  // namespace

TEST_CASE("expressions follow Python") {
  const auto [source, expected] = GENERATE(table<std::string, std::string>({
      {"groups[1] > groups[2]", "true"},
      {"groups[3] == label", "false"},
      {"groups[-1] + 2 * 3 ** 2", "19"},
      {"-2 ** 2", "-4"},
      {"-7 // 2 + -7 % 2", "-3"},
      {"1 < 2 < 2", "false"},
      {"0 or 'x' and 5", "5"},
      {"false and 1 / 0", "false"},
      {"not 'line' not in groups[0]", "true"},
      {"2 in (1, 2) and [1, 'a'] == [1, \"a\"]", "true"},
      {"len('päivä') + abs(-1) + round(2.5)", "8"},
      {"'a\\'b' + str(1e2)", "a'b100"},
  }));
  CAPTURE(source);
  CHECK(evaluated(source) == expected);
}

TEST_CASE("a suite's variables act as what they meet, and never as code") {
  const auto [source, expected] = GENERATE(table<std::string, std::string>({
      {"nine < ten", "true"},
      {"${ten} == 10", "true"},
      {"code == nine", "false"},
      {"code == '009'", "true"},
      {"number(amount) * 2", "25"},
      {"not flag and flag == false", "true"},
      {"'${hostile}' == 'x'", "false"},
  }));
  CAPTURE(source);
  CHECK(evaluated(source) == expected);
}

TEST_CASE("what is not an expression is refused when it is read") {
  const std::string source = GENERATE(as<std::string>(), "", "a = 1", "1 +", "(1", "1 2", "__import__('os')", "a.b",
                                      "x if y else z", "'open", "12,50", std::string(600, '('));
  CAPTURE(source);
  CHECK_THROWS_AS(language::Expression(source), language::ExpressionError);
}

TEST_CASE("a comparison that cannot be meant is an error, not a quiet false") {
  const std::string source =
      GENERATE("amount != 12.5", "amount > 3", "label < 2", "groups[9]", "1 / 0", "number('1,000')");
  CAPTURE(source);
  CHECK_THROWS_AS(evaluated(source), language::ExpressionError);
}

TEST_CASE("any string of tokens gives a value or an ExpressionError") {
  const std::vector<std::string> tokens = {"1", "0", "'a'", "nine", "groups", "(",  ")",   "[",  "]",
                                           ",", "-", "**",  "/",    "<",      "==", "not", "in", "or"};
  std::mt19937 random(1);
  int values = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string source;
    for (auto length = random() % 7; length > 0; --length) source += tokens[random() % tokens.size()] + " ";
    try {
      values += evaluated(source).empty() ? 0 : 1;
    } catch (const language::ExpressionError&) {
    }
  }
  CHECK(values > 200);
}
