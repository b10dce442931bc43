#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "language/rig.hpp"
#include "screens/parser.hpp"
#include "screens/picture.hpp"
#include "screens/resolve.hpp"
#include "tests/dashboard/browser.hpp"

namespace {

using Verdicts = std::vector<std::string>;

/// Stands in for a person at the recorder's page: looks at the live picture, and clicks what is there.
class Person {
 public:
  Person(const Lab& lab, const Served& recorder, const std::string& model) : browser(lab), recorder_(recorder) {
    language::Diagnostics diagnostics;
    corners_ = language::load_model(lab / model, diagnostics)->corners.value();
    browser.open(recorder.url);
    recorder.await_line();
  }

  void tap(const std::vector<std::string>& labels) {
    look();
    for (const auto& label : labels) {
      const auto place = place_of({.text = label, .kind = screens::Class::button});
      browser.stroke(place, place);
    }
    wait_for_rig();
  }

  void drag(const screens::Locator& from, const screens::Locator& to) {
    look();
    browser.stroke(place_of(from), place_of(to));
    wait_for_rig();
  }

  void press(const std::string& button) {
    browser.click("#keys button", button);
    wait_for_rig();
  }

  void tick(const std::string& check) {
    recorder_.await_line(check);
    await_page();
    browser.click("#script label", check);
    browser.await("[...document.querySelectorAll('#script .chosen')].some((e) => e.innerText.includes('" + check +
                  "'))");
  }

  Browser browser;

 private:
  void wait_for_rig() {
    const std::string trouble =
        browser.evaluate("lastCommand.then(() => document.getElementById('trouble').textContent)");
    CAPTURE(trouble);
    REQUIRE(trouble.empty());
    recorder_.await_line();
  }

  /// Until nothing moves any more, on the terminal or on the page.
  nlohmann::json await_page() {
    auto state = recorder_.await([](const nlohmann::json& now) { return now["clock_held"] == true; });
    browser.await(fmt::format("document.querySelector('#camera img[data-serial=\"{}\"]')",
                              state["view"]["pictures"][0]["serial"].dump()));
    return state;
  }

  void look() {
    const auto serial = await_page()["view"]["pictures"][0]["serial"].dump();
    const auto frame = screens::decode_picture(recorder_.get("/picture/" + serial).body);
    frame_size_ = frame.size();
    display_ = screens::rectify(frame, corners_);
    screen_ = parser_.parse(display_.picture);
    shown_at_ = browser.evaluate("document.querySelector('#camera img').getBoundingClientRect().toJSON()");
  }

  common::Vec2 place_of(const screens::Locator& locator) {
    const auto found = screens::resolve(screen_, locator);
    INFO(screens::describe(locator) << ": " << found.evidence);
    REQUIRE(found.outcome == screens::Resolution::Outcome::found);
    const cv::Rect2d box = found.places[0].box;
    const cv::Vec3d point = display_.to_frame * cv::Vec3d(box.x + box.width / 2, box.y + box.height / 2, 1);
    return {
        shown_at_["x"].get<double>() + point[0] / point[2] / frame_size_.width * shown_at_["width"].get<double>(),
        shown_at_["y"].get<double>() + point[1] / point[2] / frame_size_.height * shown_at_["height"].get<double>()};
  }

  const Served& recorder_;
  common::Corners corners_;
  screens::ScreenParser parser_;
  cv::Size frame_size_;
  screens::Rectified display_;
  screens::Screen screen_;
  nlohmann::json shown_at_;
};

std::string finish_recording(Person& person, Served& recorder, const std::filesystem::path& suite) {
  person.browser.click("#save");
  person.browser.await("document.getElementById('file').innerText.endsWith('saved')");
  CHECK(person.browser.errors().empty());
  person.browser.click("#stop");
  CHECK(recorder.program.wait().status == 0);
  return support::file_text(suite);
}

}  // namespace

TEST_CASE(
    "a purchase with a tip, recorded in a browser on one touch model, passes on both until the button is disabled") {
  if (!Browser::installed()) return;
  const Lab lab;
  Served recorder(
      lab, {"record", "new/tip.yaml", "--rig", "config/rigs/touch.yaml", "--terminal", "left", "--speed", "1000"});
  Person person(lab, recorder, "config/models/touch-wide.yaml");
  person.tap({"2", "0", "0", "0"});
  person.tap({"Add tip"});
  person.tap({"15%"});
  person.tick("see: 23,00 €");
  person.tap({"OK"});
  person.press("Insert card");
  recorder.await_line("see: {line: Enter PIN}");
  person.tap({"1", "2", "3", "4", "OK"});
  person.tick("see: {line: Approved}");
  person.tick("wait_appears: {image: images/");
  person.press("Remove card");
  person.tick("see: {line: Terminal ready}");

  const auto suite = finish_recording(person, recorder, lab / "new/tip.yaml");
  const auto image = std::filesystem::directory_iterator(lab / "new/images")->path().filename().string();
  CHECK(suite == R"(suite: tip
rig: ../config/rigs/touch.yaml
cases:
  - name: tip
    terminals: each
    steps:
      - type: 2000
      - click: Add tip
      - click: 15%
      - see: 23,00 €
      - click: OK
      - see: {line: Insert card}
      - insert_card
      - see: {line: Enter PIN}
      - enter_pin
      - click: OK
      - see: {line: Approved}
      - wait_appears: {image: images/)" +
                     image + R"(}
      - remove_card
      - see: {line: Terminal ready}
)");

  const auto replay = lab.run({"new/tip.yaml", "--seed", "7"});
  REQUIRE(replay.verdicts() == Verdicts{"passed", "passed"});
  CHECK(replay.summary["cases"][0]["model"] == "touch-wide");
  CHECK(replay.summary["cases"][1]["model"] == "touch-tall");
  CHECK(replay.twin("charges") == 2);
  CHECK(replay.twin("collisions") == 0);

  const auto disabled =
      lab.run({"new/tip.yaml", "--fault", "button-disabled:left@0s", "--fault", "button-disabled:right@0s"});
  CHECK(disabled.status == 1);
  REQUIRE(disabled.verdicts() == Verdicts{"failed", "failed"});
  CHECK_THAT(disabled.message(0), Catch::Contains("Add tip"));
  CHECK(disabled.twin("charges") == 0);
}

TEST_CASE("a drag is recorded by what it joins, and replays on the other model") {
  if (!Browser::installed()) return;
  const Lab lab;
  Served recorder(
      lab, {"record", "round.yaml", "--rig", "config/rigs/touch.yaml", "--terminal", "right", "--speed", "1000"});
  Person person(lab, recorder, "config/models/touch-tall.yaml");
  person.tap({"1", "3", "4", "0"});
  person.tap({"Add tip"});
  const auto knob = support::file_text(lab / "examples/images/knob.png");
  person.drag({.image = screens::ImageFile{"knob", knob}}, {.text = "Round up"});
  person.tick("see: 15,00 €");

  CHECK_THAT(finish_recording(person, recorder, lab / "round.yaml"),
             Catch::Contains("- drag: {from: ") && Catch::Contains(", to: "));
  CHECK(lab.run({"round.yaml"}).verdicts() == Verdicts{"passed", "passed"});
}

TEST_CASE("the dashboard starts, shows, pauses and stops a run in a browser, and opens its report") {
  if (!Browser::installed()) return;
  const Lab lab;
  lab.write("suite.yaml", R"(suite: <img src=x> & co
rig: twin
cases:
  - {name: <b>Idle</b>, terminals: each, steps: [see: Terminal ready, wait: 1s]}
)");
  const Served dashboard(lab, {"serve", "suite.yaml", "--speed", "3"});
  Browser browser(lab);
  browser.open(dashboard.url);
  browser.await("document.querySelector('#suites input[type=number]')");
  browser.evaluate("document.querySelector('#suites input[type=number]').value = 100000");
  browser.click("#start");
  browser.await("document.querySelector('#camera img')?.naturalWidth > 0");
  browser.await("document.querySelector('#results').innerText.includes('<b>Idle</b>')");
  browser.await("document.querySelector('#queue').innerText.includes('round')");
  browser.await("document.querySelector('#table-note').innerText.startsWith('X ')");
  CHECK(browser.evaluate("document.querySelectorAll('.lane-card').length") == 3);
  browser.click("#pause");
  browser.await("document.title === 'Paused: <img src=x> & co (simulated)'");
  browser.click("#stop");
  browser.await("document.title.startsWith('Stopped')");
  browser.await("document.querySelector('#runs .badge')?.innerText === 'interrupted'");
  browser.evaluate("document.querySelector('#runs a').click()");
  browser.await("document.title.startsWith('Report') && document.querySelector('main section')");
  CHECK(browser.errors().empty());
}
