#include <catch2/catch.hpp>
#include <random>

#include "dashboard/rig_view.hpp"
#include "execution/screen_judge.hpp"
#include "screens/picture.hpp"
#include "tests/dashboard/served.hpp"
#include "twin/screen_samples.hpp"

namespace {

language::Rig shipped_rig(const std::string& name) {
  language::Diagnostics diagnostics;
  return language::load_rig(support::source_path("config/rigs") / name, diagnostics);
}

/// All that the page is told of the gantry while it types `pin`, and then does `next`.
std::string shown_of_pin(const language::Rig& rig, const std::string& pin, bool then_look,
                         const planning::GantryJob& next) {
  const auto& terminal = rig.terminals[0];
  planning::GantryJob secret{.terminal = &terminal, .secret = true, .then_look = then_look};
  for (const char digit : pin) secret.keys.push_back(terminal.model->find_key(std::string(1, digit)));
  planning::PathPlanner planner(rig);
  dashboard::GantryTrack track;
  common::Vec3 position{100, 100, 50};
  track.rests(position);
  std::string shown;
  for (const auto& job : {secret, next, planning::GantryJob{.park = true}}) {
    const auto planned = planner.plan(position, job);
    track.moves(job, planned, 10);
    shown += track.to_json().dump();
    if (job.secret) CHECK(track.pictures_hidden());
    track.rests(position = planned.end);
    shown += track.to_json().dump();
  }
  return shown;
}

std::string legible_in(const std::string& jpeg, const common::Corners& corners,
                       std::optional<common::Area> region = {}) {
  return execution::screen_text(
      vision::ScreenReader().read_display(screens::decode_picture(jpeg), {.corners = corners, .region = region}));
}

}  // namespace

TEST_CASE("what is shown of the gantry is the same for every PIN") {
  std::mt19937 random(1);
  for (const auto* file : {"twin.yaml", "fixed-cameras.yaml"}) {
    const auto rig = shipped_rig(file);
    const auto* terminal = rig.terminals.data();
    const planning::GantryJob confirm{.terminal = terminal, .keys = {terminal->model->find_key("green")}};
    for (const auto& next : {confirm, {.terminal = terminal, .then_look = true}, {.park = true}}) {
      for (const bool then_look : {false, true}) {
        const auto pin = std::to_string(1000 + random() % 9000);
        CAPTURE(file, pin, then_look);
        CHECK(shown_of_pin(rig, pin, then_look, next) == shown_of_pin(rig, "0000", then_look, next));
      }
    }
    CHECK_THAT(shown_of_pin(rig, "1234", false, confirm), Catch::Contains("resting"));
  }
}

TEST_CASE("no picture is shown while a secret is typed, nor one exposed meanwhile") {
  const auto rig = shipped_rig("fixed-cameras.yaml");
  const auto& terminal = rig.terminals[0];
  const cv::Mat image(48, 64, CV_8UC3, cv::Scalar::all(0));
  const planning::GantryJob job{
      .terminal = &terminal, .keys = {terminal.model->keys.data()}, .secret = true, .then_look = true};
  const auto planned = planning::PathPlanner(rig).plan({100, 100, 50}, job);
  execution::LaneMemory memory;
  dashboard::RigView view;
  view.show(&rig);
  view.frame_taken(terminal, {image, 1}, memory);
  view.gantry_moves(job, planned, 2);
  view.frame_taken(terminal, {image, 3}, memory);
  CHECK(view.to_json()["pictures"].empty());
  view.gantry_rests(planned.end, 5);
  view.frame_taken(terminal, {image, 4.9}, memory);
  CHECK(view.to_json()["pictures"][0]["exposed"] == 1);
  CHECK_THROWS_AS(view.raw_picture(2), dashboard::Refusal);
  view.frame_taken(terminal, {image, 5.1}, memory);
  CHECK(view.to_json()["pictures"][0]["exposed"] == 5.1);
}

TEST_CASE("card numbers and echoed secrets cannot be read in the live picture") {
  const auto sample =
      twin::sample_screen(twin::DisplayKind::colour_tft, {"Approved", "4111 1111 1111 1111", "86,42"}, 1, 0.3);
  dashboard::RawPicture raw{.image = sample.image, .display = {.corners = sample.corners}};
  raw.secrets.add_typed("8642");
  REQUIRE_THAT(legible_in(screens::encode_png(sample.image), sample.corners),
               Catch::Contains("4111") && Catch::Contains("86,42"));
  CHECK_THAT(legible_in(dashboard::PictureCensor().safe_jpeg(raw), sample.corners),
             Catch::Contains("roved") && !Catch::Contains("11") && !Catch::Contains("42"));
}

TEST_CASE("a watched run does not show the order of a shuffled PIN pad") {
  const Lab lab;
  lab.write("suite.yaml", R"(suite: PIN
rig: config/rigs/touch.yaml
cases:
  - name: A
    terminals: [left]
    steps: [type: 5, press: green, insert_card, see: Enter PIN, enter_pin, wait: 20h]
)");
  const Served watched(lab, {"suite.yaml", "--watch", "--speed", "1000"});
  const auto state = watched.await(
      [](auto& now) { return now["run"].is_object() && now["run"]["terminals"][0]["step"] == "wait 20h"; });
  watched.order("speed", {{"speed", 0.1}});
  const auto picture = watched.get("/picture/" + state["view"]["pictures"][0]["serial"].dump()).body;
  const auto corners = shipped_rig("touch.yaml").terminals[0].model->corners.value();
  const common::Area prompt{{0.1, 0.42}, {0.2, 0.4}};
  const common::Area pad{{0.5, 1}, {0, 1}};
  CHECK_THAT(legible_in(picture, corners, prompt), Catch::Contains("PIN"));
  CHECK((legible_in(picture, corners) + legible_in(picture, corners, pad)).find_first_of("0123456789") ==
        std::string::npos);
}
