#include <catch2/catch.hpp>

#include "tests/execution/planned.hpp"

using Catch::Contains;

TEST_CASE("every mistake is reported at once, with its place, its line and a suggestion") {
  CHECK_THROWS_WITH(plan_of(R"(cases:
  - name: a
    terminal: each
    steps:
      - press: gren
      - insert_crad
      - see: {text: x, timout: 1s}
      - type: ${amout}
      - assert: a = 1
  - {name: bb, terminals: [ lef], steps: [{log: x}]}
variables: {amount: 1})"),
                    Contains("suite.yaml:3:5: a case has no 'terminal'") && Contains("did you mean 'terminals'?") &&
                        Contains("suite.yaml:5:16: there is no key 'gren'") && Contains("5 |       - press: gren") &&
                        Contains("suite.yaml:6:9: there is no step or keyword 'insert_crad'") &&
                        Contains("did you mean 'insert_card'?") && Contains("suite.yaml:7:24: 'see' has no 'timout'") &&
                        Contains("suite.yaml:8:15: there is no variable 'amout'") &&
                        Contains("suite.yaml:9:17: this is not an expression: compare with '=='") &&
                        Contains("suite.yaml:10:29: the rig has no terminal 'lef'") && Contains("7 mistakes"));
}

TEST_CASE("a mistake in a keyword's argument is shown where the argument was written") {
  CHECK_THROWS_WITH(plan_of("keywords: {enter: {parameters: [digits], steps: [{type: '${digits}'}]}}\ncases: [{name: "
                            "a, steps: [{enter: 2x}]}]"),
                    Contains("suite.yaml:2:35: there is no key 'x'"));
}

TEST_CASE("a report of mistakes shows no secret") {
  CHECK_THROWS_WITH(plan_of("cases: [{name: a, steps: [{type: {secret: 98x76}}, {enter_pin: 5555}]}]"),
                    Contains("2 mistakes") && !Contains("98x76") && !Contains("5555"));
}

TEST_CASE("what only a run can tell is no mistake, but both of its branches are checked") {
  const std::string start =
      R"(cases: [{name: a, steps: [{read: {regex: '(\w+)', into: seen}}, {wait: '${seen}'}, {assert: 'seen[3] == 1'}, )";
  CHECK_NOTHROW(plan_of(start + "{type: '${seen}'}]}]"));
  CHECK_THROWS_WITH(plan_of(start + "{if: seen == 1, then: [{press: 1}], else: [{press: gren}]}]}]"), Contains("gren"));
}

TEST_CASE("a case runs alone if it could outlast another's prompt, or leaves its own no slack") {
  const auto [steps, alone] = GENERATE(table<std::string, bool>({
      {"{press: 1}, {see: x}", false},
      {"{press: 1}, {see: {text: x, timeout: 40s}}", true},
      {"{press: 1}, {see: {text: x, timeout: 40s, stays: true}}", false},
      {"{together: [{press: 1}, {wait: 35s}, {press: 2}]}", true},
      {"{press: 1}, {wait: 35s}, {press: 2}", false},
      {"{press: 1}, {wait: 25s}, {press: 2}", true},
  }));
  CAPTURE(steps);
  CHECK(plan_of("cases: [{name: a, steps: [" + steps + "]}]")->cases[0].profile.runs_alone == alone);
}

TEST_CASE("examples and terminals multiply, and a case without a terminal takes none") {
  const auto plan = plan_of(R"(cases:
  - {name: pay, terminals: each, examples: [{n: 1}, {n: 2}], steps: [{type: "${n}"}]}
  - {name: "sum ${n}", examples: [{n: 3}], steps: [{assert: n > 2}]})");
  REQUIRE(plan->cases.size() == 7);
  CHECK(plan->cases[4].name == "pay [n: 2]");
  CHECK(plan->cases[4].placements[0].terminal->name == "middle");
  CHECK(plan->cases[6].name == "sum 3");
  CHECK(plan->cases[6].placements[0].terminal == nullptr);
}
