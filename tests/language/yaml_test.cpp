#include <catch2/catch.hpp>

#include "language/yaml_reader.hpp"
#include "tests/support/files.hpp"

namespace {

language::Node parsed(const std::string& text) {
  const support::ScratchFolder folder;
  language::Diagnostics diagnostics;
  language::Node root;
  diagnostics.attempt([&] { root = language::load_yaml(folder.write("file.yaml", text), diagnostics); });
  diagnostics.throw_if_any();
  return root;
}

std::string alias_explosion() {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    text += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [";
    for (int i = 0; i < 9; ++i) text += "*a" + std::to_string(level - 1) + ", ";
    text += "x]\n";
  }
  return text;
}

}  // namespace

TEST_CASE("scalars stay as they were typed, however the file was saved") {
  using namespace std::string_literals;
  CHECK(parsed("a: 0089\nb: no\nc: 1.10").to_string() == "{a: 0089, b: no, c: 1.10}");
  CHECK(parsed("\xEF\xBB\xBF"
               "a: 5 €\r\nb: x\r\n")
            .to_string() == "{a: 5 €, b: x}");
  CHECK(parsed("\xFF\xFE"
               "a\0:\0 \0\xAC\x20"s)
            .to_string() == "{a: €}");
  CHECK(parsed("---\n# caf\xE9\na: 1\n---\n").to_string() == "{a: 1}");
  CHECK(parsed("a: 1\rb: 2\r").to_string() == "{a: 1, b: 2}");
  CHECK(parsed("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}").find("b")->to_string() == "{q: 3, p: 1}");
}

TEST_CASE("what YAML would silently misread is refused, with its place and cause") {
  const auto [text, place, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"a: 1\na: 2", ":2:1:", "duplicate key"},
      {"a: 1\n---\nb: 2", ":3:1:", "second YAML document"},
      {"a: {text: 12,50}", ":1:11:", "comma"},
      {"a: \"open\nb: 2\n", ":1:4:", "never closed"},
      {"a: !x y", ":1:4:", "tag"},
      {"a: caf\xE9", ":1:4:", "UTF-8"},
      {"a:\n\t- b: 1\n\t- c", ":2:", "tab"},
      {"a: {text: ${x}}", ":1:", "quotes"},
      {"a:\u00A0b\nc: d", ":2:", "no-break"},
      {",", ":1:1:", "comma"},
      {std::string(5000, '['), ":1:", "deep"},
      {alias_explosion(), "file.yaml:", "aliases"},
  }));
  CAPTURE(text.substr(0, 40));
  CHECK_THROWS_WITH(parsed(text), Catch::Contains(place) && Catch::Contains(cause));
}

TEST_CASE("times need a unit") {
  const auto duration = [](const char* text) { return language::as_duration(language::Node::scalar(text)); };
  CHECK(duration("80ms") == Approx(0.08));
  CHECK(duration("2.5 S") == 2.5);
  CHECK(duration("1h 30min") == 5400);
  for (const auto* bad : {"500", "1,5s", "-1s", "s", "", "1h30", "2 weeks", "999999d"})
    CHECK_THROWS_AS(duration(bad), language::Mistake);
}

TEST_CASE("an amount split by a list's comma is refused") {
  CHECK_THROWS_WITH(language::as_texts(parsed("[Total 12,50]")), Catch::Contains("read as two"));
  CHECK(language::as_texts(parsed("[12, 50, '1,5']")).size() == 3);
}

TEST_CASE("text that YAML would read as other than it looks is refused") {
  CHECK_THROWS_WITH(parsed("not_see: “Error”"), Catch::Contains("curly quotes"));
  CHECK_THROWS_WITH(parsed("\xEF\xBB\xBFname: ä\r\nsee: Order #5\r\n"), Catch::Contains("2:6: ' #' begins a comment"));
  CHECK(parsed("see: Order # 5\nservo: 1 #2 is broken\nline: '“Order” #5'").to_string() ==
        "{see: Order, servo: 1, line: “Order” #5}");
}
