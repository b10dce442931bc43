#include "language/interpreter.hpp"

#include <catch2/catch.hpp>

#include "language/step_kind.hpp"
#include "language/suite.hpp"
#include "tests/support/files.hpp"

namespace {

// What the first case of a suite does on the reference rig's first terminal, one word or so for each action.
std::string actions_of(const std::string& text, const std::map<std::string, std::string>& other_files = {}) {
  const support::ScratchFolder folder;
  for (const auto& [name, content] : other_files) folder.write(name, content);
  language::Diagnostics diagnostics;
  auto rig = language::load_rig(support::source_path("config/rigs/reference.yaml"), diagnostics);
  rig.devices = language::load_rig(support::source_path("config/rigs/twin.yaml"), diagnostics).devices;
  auto with_glass = std::make_shared<language::TerminalModel>(*rig.terminals[0].model);
  with_glass->touch.emplace();
  rig.terminals[0].model = with_glass;
  rig.positions["front"] = {100, 0, 30};
  rig.terminals[0].feeder->actions.insert({{"tap_card", {70, 30}}, {"swipe_card", {170, 30}}});
  const auto suites = language::load_suites({folder.write("suite.yaml", text)}, diagnostics);
  diagnostics.throw_if_any();
  auto built_in = std::make_shared<language::Definitions>();
  for (const auto* name : {"terminal", "model"}) built_in->emplace(name, language::Node::scalar("some"));
  language::Interpreter interpreter(language::Variables({suites[0]->variables, built_in}), &rig, rig.terminals.data());
  interpreter.start({{"", &suites[0]->cases[0].steps}});
  std::string done;
  while (const auto event = interpreter.next()) {
    if (event->kind != language::Interpreter::Event::Kind::act) continue;
    if (const auto* note = std::get_if<language::Note>(&event->action)) {
      done += event->name == "log" ? note->text + ";" : "";
    } else if (const auto* press = std::get_if<language::Press>(&event->action)) {
      for (const auto* key : press->keys) done += key->name + (press->secret ? "! " : " ");
    } else {
      done += std::holds_alternative<language::Fail>(event->action) ? "FAIL;" : event->name + ";";
    }
  }
  return done;
}

std::string one_case(const std::string& steps) {
  return "cases:\n  - name: case\n    steps: " + steps + "\n";
}

}  // namespace

TEST_CASE("keys are pressed as written") {
  CHECK(actions_of(one_case("[{type: 0089}, {press: [F1, GREEN, '#']}, {type: '*'}]")) ==
        "0 0 8 9 F1 green hash star ");
}

TEST_CASE("a wrong PIN differs in every digit, and both are secret") {
  CHECK(actions_of(one_case("[enter_pin, {enter_pin: wrong}, {type: {secret: 55}}]")) ==
        "1! 2! 3! 4! 6! 7! 8! 9! 5! 5! ");
}

TEST_CASE("flow steps take their parts inside or beside them") {
  CHECK(actions_of(one_case(R"(
      - set: {total: 0}
      - repeat: 3
        as: round
        steps:
          - set: {total: {eval: total + round}}
          - if: ${round} == 2
            then: [{log: two}]
            else: {log: "${round}"}
      - repeat: {times: 0, steps: [{log: never}]}
      - assert: total == 6
      - assert: total == 7)")) == "1;two;3;FAIL;");
}

TEST_CASE("keywords nest, keep their parameters to themselves, and hide imports and built-in steps") {
  const auto done = actions_of(R"(
import: lib/common.yaml
variables: {word: suite, both: "${word}+${other}", shop: {name: Kiosk}}
keywords:
  Outer Step:
    parameters: [word, {ending: "!"}]
    steps: [{inner: "${word}${ending}"}, {log: "${word}"}]
  greet: [{log: suite's}]
  press: {parameters: [key], steps: [{press: [red, "${key}"]}]}
)" + one_case(R"([{outer_step: local}, {log: "${both} ${shop.name} $${kept}"}, {press: 1}])"),
                               {{"lib/common.yaml",
                                 "import: more.yaml\nvariables: {word: lost}\nkeywords: {greet: [{log: lost}], inner: "
                                 "{parameters: [text], steps: [greet, {log: '${text} ${word}'}]}}"},
                                {"lib/more.yaml", "variables: {other: imported}"}});
  CHECK(done == "suite's;local! suite;local;suite+imported Kiosk ${kept};red 1 ");
}

TEST_CASE("every step's own example runs") {
  for (const auto& kind : language::step_kinds()) {
    CAPTURE(kind.name);
    CHECK_THAT(actions_of("controllers: {loop: {}}\n" + one_case("\n      - " + kind.example)),
               !Catch::Contains("FAIL"));
  }
}

TEST_CASE("loops and explosions are refused") {
  using Catch::Contains;
  CHECK_THROWS_WITH(actions_of("keywords: {a: [b], b: [{together: [a]}]}\n" + one_case("[a]")),
                    Contains("a -> b -> a"));
  CHECK_THROWS_WITH(actions_of("import: a.yaml\n" + one_case("[{log: x}]"),
                               {{"a.yaml", "import: b.yaml"}, {"b.yaml", "import: a.yaml"}}),
                    Contains("b.yaml:1:9"));
  CHECK_THROWS_WITH(actions_of("include: a.yaml", {{"a.yaml", "include: suite.yaml"}}),
                    Contains("includes this file in turn"));
  CHECK_THROWS_WITH(actions_of("variables: {a: '${b}', b: '${a}'}\n" + one_case("[{log: '${a}'}]")),
                    Contains("a -> b -> a"));
  CHECK_THROWS_WITH(actions_of(one_case("[{set: {a: xx}}, {repeat: {times: 99, steps: [{set: {a: '${a}${a}'}}]}}]")),
                    Contains("1 MB"));
  CHECK_THROWS_WITH(actions_of("import: [a.yaml, b.yaml]\n" + one_case("[k]"),
                               {{"a.yaml", "keywords: {k: [{log: a}]}"}, {"b.yaml", "keywords: {k: [{log: b}]}"}}),
                    Contains("also defined at"));
}

TEST_CASE("G-code that cannot be checked is refused") {
  const std::string line =
      GENERATE("M3", "G2 X1 Y1", "G20", "$H", "G0 X1 Y1 !", "G1 X1 Y1", "G91 X1", "G0 Z30", "G0 X1 X2", "G92 X0 Y0");
  CAPTURE(line);
  CHECK_THROWS_AS(actions_of(one_case("[{gcode: '" + line + "'}]")), language::Mistake);
}
