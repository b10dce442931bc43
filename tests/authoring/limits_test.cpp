#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "common/regex.hpp"
#include "tests/authoring/tools.hpp"

using Catch::Contains;

namespace {

/// `line` so many times, with {0} counting from 1 and {1} from 0.
std::string repeated(const std::string& line, int count) {
  std::string text;
  for (int number = 1; number <= count; ++number) text += fmt::format(fmt::runtime(line), number, number - 1);
  return text;
}

std::string case_of(const std::string& steps) {
  return "rig: twin\ncases:\n- name: a\n  steps: " + steps + "\n";
}

// The caps are far above what a refusal needs, and count CPU time, so that a busy machine does not matter.
support::Ended run_capped(const Lab& lab, const std::string& arguments) {
#ifdef __SANITIZE_ADDRESS__
  return run_shell(lab, "orchestrator " + arguments);
#else
  return run_shell(lab, "ulimit -d 1500000 -t 30; OPENBLAS_NUM_THREADS=1 orchestrator " + arguments);
#endif
}

}  // namespace

TEST_CASE("files that would explode are refused within a cap on memory and time") {
  const Lab lab;
  lab.write("long.csv", "a\n" + repeated("1\n", 200'000));
  lab.write("loop.yaml", "import: input.yaml");
  const std::vector<std::pair<std::string, std::string>> inputs = {
      {repeated("- ", 100'000), "nested more than 100 deep"},
      {repeated("[", 100'000), "nested more than 100 deep"},
      {"a0: &a0 x\n" + repeated("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", 40), "more than 1000000 values"},
      {"variables:\n" + repeated("  v{0}: 1\n", 20'000), "more than 10000 names"},
      {case_of("[{see: " + std::string(2 << 20, 'a') + "}]"), "longer than 1 MB"},
      {case_of("[{wait: " + repeated("1ms", 300'000) + "}]"), "expected a time"},
      {"import: loop.yaml\n" + case_of("[{log: a}]"), "imports this file in turn"},
      {"import: /dev/zero\n" + case_of("[{log: a}]"), "cannot read"},
      {"import: " + std::string(300, 'a') + "\n" + case_of("[{log: a}]"), "no file can have this name"},
      {"keywords: {a: [b], b: [a]}\n" + case_of("[a]"), "calls itself"},
      {"keywords:\n  k0: [{type: 123}]\n" + repeated("  k{0}: [k{1}, k{1}]\n", 60) + case_of("[k60]"), "1000000 steps"},
      {case_of("[{repeat: {times: 9999, steps: [{repeat: {times: 9999, steps: [{press: 1}]}}]}}]"), "1000000 steps"},
      {case_of("[{repeat: {times: 900000, steps: [{press: gren}]}}]"), "did you mean 'green'"},
      {case_of("\n" + repeated("  - pres{0}\n", 5000)), "no more were looked for"},
      {"variables:\n  v0: x\n" + repeated("  v{0}: ${{v{1}}}${{v{1}}}\n", 40) + case_of("[{log: '${v40}'}]"), "1 MB"},
      {case_of("[{set: {a: x}}, {repeat: {times: 100000, steps: [{set: {a: ['${a}']}}]}}]"), "nested more than 100"},
      {case_of("[{log: '${a" + repeated(".a", 200'000) + "}'}]"), "name has at most"},
      {case_of("[{assert: '" + repeated("(", 100'000) + "'}]"), "more than 500 parts"},
      {case_of("[{see: {regex: '((a{60000}){60000}){60000}'}}]"), "too large"},
      {case_of("[{log: '${a}'}]") + "  examples: long.csv", "at most 100000 rows"},
      {"keys: {1: [0, 0, 0]}\nheights:\n" + repeated("- {{x: [0, 1], y: [0, 1], top: 1}}\n", 2000), "1000 boxes"}};
  for (const auto& [text, cause] : inputs) {
    CAPTURE(text.substr(0, 100));
    lab.write("input.yaml", text);
    const auto refused = run_capped(lab, "check input.yaml");
    CHECK(refused.status == 2);
    CHECK(refused.output.size() < 100'000);
    CHECK_THAT(refused.output, Contains(cause));
    CHECK(common::Regex(R"(\A\S+:\d+:\d+: )").search(refused.output));
  }
}

TEST_CASE("a regex that runs away on a screen gives no pass") {
  const Lab lab;
  lab.write("input.yaml", case_of(R"([{not_see: {regex: '(?s)^(?:.?.?.?.?.?.?.?.?){1,9}\d{5}'}}])"));
  const auto run = run_capped(lab, "input.yaml");
  CHECK(run.status != 0);
  CHECK_THAT(run.output, Contains("ran away"));
}

TEST_CASE("a Test-over-Serial configuration is refused with its cause") {
  const Lab lab;
  lab.write("huge.pgm", "P5 30000 30000 255\n");
  const auto config = [](const std::string& entry) {
    return "{\"data type\": \"image-grayscale\", \"delay after\": 0,\n\"test data\": [{" + entry +
           R"(, "label": "a", "expr": "", "qqvga size": false}]})";
  };
  const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
      {config(R"("file name": "huge.pgm", "regex": "a")"), "megapixels"},
      {config(R"("file name": "huge.pgm", "regex": "\d")"), "line 2"},
      {config(R"("file name": "huge.pgm", "regex": "a", "regex": "b")"), "'regex' is given twice"},
      {config(R"("file name": "scenarios\\nightly.yaml", "regex": "a")"), "not a picture"},
      {repeated("[", 100'000) + repeated("]", 100'000), "nested more than 64 deep"},
  }));
  lab.write("config.json", text);
  CHECK_THAT(run_capped(lab, "serial-test --config config.json --port absent").output, Contains(cause));
}

TEST_CASE("the awkward examples behave as their names say") {
  const auto folder = support::test_data("../examples/awkward");
  if (!folder) return;
  const Lab lab;
  int tried = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    if (entry.path().extension() != ".yaml") continue;
    ++tried;
    const std::string name = entry.path().filename();
    const auto line = common::Regex(R"(^refused-line(\d+))").search(name);
    const auto run = lab.run({entry.path(), "--rig", "twin"});
    CHECK(run.status == (line ? 2 : 0));
    if (line) CHECK_THAT(run.errors, Contains(name + ":" + line->groups[1] + ":"));
    CHECK(exists(run.out) == !line);
  }
  CHECK(tried > 0);
}
