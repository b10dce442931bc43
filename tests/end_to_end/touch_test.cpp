#include <catch2/catch.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <random>

#include "common/regex.hpp"
#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

namespace {

const std::string touch_rig_file = "config/rigs/touch.yaml";
using TouchVerdicts = std::vector<std::string>;

RunResult run_touch_case(const Lab& lab, const std::string& terminal, const std::string& steps,
                         std::vector<std::string> options = {}) {
  options.insert(options.end(), {"--rig", touch_rig_file});
  return lab.run_suite("cases: [{name: a, terminals: " + terminal + ", steps: [" + steps + "]}]", options);
}

std::vector<cv::Mat> saved_frames(const RunResult& run) {
  std::vector<cv::Mat> frames;
  for (const auto& file : std::filesystem::recursive_directory_iterator(run.out / "evidence")) {
    if (file.path().extension() == ".jpg") frames.push_back(cv::imread(file.path()));
  }
  return frames;
}

int pixels_between(const cv::Mat& frame, const cv::Scalar& low, const cv::Scalar& high) {
  cv::Mat mask;
  cv::inRange(frame, low, high, mask);
  return cv::countNonZero(mask);
}

const std::string up_to_the_pin = "{type: 5}, confirm amount, present card, ";

}  // namespace

TEST_CASE("one suite pays with a tip on both touch models, in about the time that check says") {
  const Lab lab;
  const auto checked = support::run_program(lab, {"check", "examples/touch.yaml"});
  for (int seed = 1; seed <= trials(1); ++seed) {
    CAPTURE(seed);
    const auto run = lab.run({"examples/touch.yaml", "--seed", std::to_string(seed)});
    CHECK(run.verdicts() == TouchVerdicts(4, "passed"));
    CHECK(run.twin("charges") == 4);
    CHECK(run.twin("collisions") == 0);
    CHECK(run.twin("prompt_timeouts") == 0);
    const auto estimate = common::Regex(R"((\d+) min (\d+) s)").search(checked.output).value().groups;
    CHECK(std::stod(estimate[1]) * 60 + std::stod(estimate[2]) ==
          Approx(run.summary["rig_seconds"].get<double>()).epsilon(0.2));
  }
}

TEST_CASE("a disabled button fails the case, and the terminal recovers") {
  const Lab lab;
  lab.edit("config/twin/touch-bench.yaml", "power: 1", "power: 1\n    disabled: [tip-15]");
  const auto run =
      run_touch_case(lab, "each", "{type: 5}, {click: {text: Add tip, timeout: 1s}}, {click: {text: 15%, timeout: 1s}}",
                     {"--fault", "button-disabled:right@0s"});
  CHECK(run.status == 1);
  CHECK(run.verdicts() == TouchVerdicts(2, "failed"));
  CHECK_THAT(run.message(1), Contains("expected 'Add tip' within 1 s") && Contains("greyed out"));
  CHECK_THAT(run.message(0), Contains("expected '15%' within 1 s"));
  CHECK_THAT(run.output, !Contains("power is cycled") && !Contains("withdrawn"));
}

TEST_CASE("an ambiguous locator is an error and taps nothing, until a relation settles it") {
  const auto run = Lab().run_suite(R"(
teardown: [{see: {text: "${shown}", timeout: 1s}}]
cases:
  - {name: vague, terminals: [left], variables: {shown: Terminal ready}, steps: [{click: {class: button, below: 2}}]}
  - {name: exact, terminals: [right], variables: {shown: "0,05"}, steps: [{click: {class: button, right_of: 4, left_of: 6}}]}
)",
                                   {"--rig", touch_rig_file});
  CHECK(run.verdicts() == TouchVerdicts{"error", "passed"});
  CHECK_THAT(run.message(0), Contains("is ambiguous, so nothing was touched") && !Contains("teardown"));
}

TEST_CASE("a wrong image fails with its scores, and the frame keeps the best box") {
  const Lab lab;
  cv::Mat blue_knob = cv::imread(lab / "examples/images/knob.png");
  cv::cvtColor(blue_knob, blue_knob, cv::COLOR_BGR2RGB);
  cv::imwrite(lab / "blue.png", blue_knob);
  const auto run = run_touch_case(lab, "[right]",
                                  "{type: 5}, {click: Add tip}, {not_see: {image: examples/images/tick.png}}, "
                                  "{see: {image: blue.png, timeout: 0.5s}}");
  CHECK(run.verdicts() == TouchVerdicts{"failed"});
  CHECK_THAT(run.message(0), Contains("expected image blue.png") && Contains("score"));
  // The dialog dims the screen's own red. The fourth frame is the last step's, and the third that of not_see.
  const auto red_pixels = [&](const char* file) {
    return pixels_between(cv::imread(run.out / "evidence" / file), {0, 0, 150}, {110, 85, 255});
  };
  CHECK(red_pixels("case-0-1-3.jpg") < 10);
  CHECK(red_pixels("case-0-1-4.jpg") > 60);
}

TEST_CASE("nothing disappears from a dead screen, and what a popup covers is not tapped") {
  const Lab lab;
  const auto dark = lab.run_suite(
      "teardown: [{power: on}, {wait: 9s}]\n"
      "cases: [{name: a, terminals: [left], steps: [{power: off}, {wait_disappears: {class: popup, timeout: 0.5s}}]}]",
      {"--rig", touch_rig_file});
  CHECK_THAT(dark.message(0), Contains("unreadable"));
  const auto covered =
      run_touch_case(lab, "[right]", "{type: 5}, {click: Add tip}, {click: {text: Add tip, timeout: 0.5s}}");
  CHECK(covered.verdicts() == TouchVerdicts{"failed"});
}

TEST_CASE("fixed places and distances need no locator") {
  const auto run = run_touch_case(Lab(), "[left]",
                                  "{click: {at: [0.75, 0.61]}}, {click: {text: Add tip, at: [0.2, 0.5]}}, "
                                  "{drag: {from: {at: [0.2, 0.72]}, by: [0.5, 0]}}, {see: 'Tip 4,92 €'}");
  CHECK(run.status == 0);
}

TEST_CASE("a shuffled PIN pad is worked, and no output shows its order") {
  const Lab lab;
  if (GENERATE(false, true)) {
    lab.edit("config/twin/touch-bench.yaml", "power: 1", "power: 1\n    shuffle: each-key");
    lab.edit("config/models/touch-wide.yaml", "touch:", "touch:\n  reshuffles: true");
  }
  lab.edit("config/twin/touch-bench.yaml", "power: 1", "power: 1\n    pin: 907718");
  lab.edit(touch_rig_file, "1234", "907718");
  const auto run =
      run_touch_case(lab, "[left]", up_to_the_pin + "enter_pin, {see: Enter PIN}, {click: OK}, expect approval");
  CHECK(run.status == 0);
  CHECK(run.twin("charges") == 1);
  CHECK_FALSE(run.leaks("907718"));
  const auto log = support::file_text(run.out / "log.html");
  CHECK(common::Regex(R"(Enter PIN[^"]*# # #)").search(log));
  CHECK_FALSE(common::Regex(R"(Enter PIN[^"]*\d \d)").search(log));
  // The frames before the PIN, after it, and of the tap on OK.
  const auto hides_pad = [](const cv::Mat& frame) {
    const cv::Mat pad = frame(cv::Rect(345, 105, 225, 270));
    return pixels_between(pad, {0, 0, 0}, {12, 12, 12}) == static_cast<int>(pad.total());
  };
  CHECK(std::ranges::count_if(saved_frames(run), hides_pad) >= 3);
}

TEST_CASE("a wrong PIN that a click confirms counts against the card") {
  const auto run =
      Lab().run_suite("cases: [{name: a, terminals: [right], steps: [" + up_to_the_pin +
                          "{enter_pin: wrong}, {click: OK}, {see: PIN failed}, remove_card, {see: Terminal ready}]}]",
                      {"--rig", touch_rig_file, "--repeat", "3"});
  CHECK(run.verdicts() == TouchVerdicts{"passed", "passed", "error"});
  CHECK(run.twin("blocked_cards") == 0);
}

TEST_CASE("interleaving changes no verdict on touch screens, and faults cause no collision or false pass") {
  const std::vector<std::pair<std::string, std::string>> bodies = {
      {"{type: 800}, {click: Add tip}, {click: 20%}, {see: {text: '9,60', stays: true}}", "passed"},
      {"{type: 800}, {click: Add tip}, {click: 10%}, {see: {text: '9,60', timeout: 1s}}", "failed"},
      {"{type: 3}, {wait: 12s}, {click: Cancel}, {wait_appears: Cancelled}, {see: Terminal ready}, {type: 1}",
       "passed"},
      {"{type: 6}, {click: {text: Receipt, timeout: 2s}}", "failed"},
      {"{together: [{type: 41}, {press: yellow}, {click: 7}]}, {see: '0,47'}", "passed"},
  };
  const Lab lab;
  for (int seed = 1; seed <= trials(1); ++seed) {
    std::mt19937 random(seed);
    std::string suite = "teardown: [{press: red}, {see: {text: Terminal ready, stays: true}}]\ncases:\n";
    TouchVerdicts alone;
    for (int i = 0; i < 5; ++i) {
      const auto& [steps, verdict] = bodies[random() % bodies.size()];
      suite += "  - {name: case " + std::to_string(i) + ", steps: [" + steps + "]}\n";
      alone.push_back(verdict);
    }
    CAPTURE(seed, suite);
    const auto busy = lab.run_suite(suite, {"--rig", touch_rig_file, "--seed", std::to_string(seed)});
    CHECK(busy.verdicts() == alone);
    CHECK(busy.twin("prompt_timeouts") == 0);
    const auto faulty =
        lab.run_suite(suite, {"--rig", touch_rig_file, "--seed", std::to_string(seed), "--fault", "chaos"});
    CHECK(faulty.twin("collisions") == 0);
    for (size_t i = 0; i < alone.size(); ++i) CHECK((faulty.verdicts().at(i) != "passed" || alone[i] == "passed"));
  }
}

TEST_CASE("mistakes in locators and touch models are found by check") {
  const Lab lab;
  lab.write("text.png", "not a picture");
  lab.write("bad.yaml", R"(rig: config/rigs/touch.yaml
cases:
  - name: a
    steps:
      - click: {class: buton}
      - click: {below: OK}
      - click: {text: OK, inside: {clas: popup}}
      - click: {image: missing.png}
      - see: {image: text.png}
      - click: {at: [120, 40]}
      - drag: {from: OK}
      - click: [0.5, 0.5]
)");
  const auto checked = support::run_program(lab, {"check", "bad.yaml"});
  CHECK(checked.status == 2);
  CHECK_THAT(checked.errors, Contains("bad.yaml:5:24: there is no class 'buton'") &&
                                 Contains("did you mean 'button'") &&
                                 Contains("bad.yaml:6:9: a locator needs a text, an image or a class") &&
                                 Contains("a locator has no 'clas'") && Contains("bad.yaml:8:24") &&
                                 Contains("text.png: not a picture") && Contains("these are fractions") &&
                                 Contains("either 'to' or 'by'") && Contains("8 mistakes"));
  CHECK_THAT(lab.run_suite("cases: [{name: a, steps: [{click: OK}]}]").errors, Contains("has no 'touch'"));

  lab.edit("config/models/touch-wide.yaml", "top_right: [35, 21, 10]", "top_right: [35, -21, 10]");
  CHECK_THAT(support::run_program(lab, {"check", touch_rig_file}).errors, Contains("not at right angles"));
}
