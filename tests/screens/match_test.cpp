#include "screens/match.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "screens/grouping.hpp"
#include "screens/picture.hpp"
#include "tests/screens/drawn/match_cases.hpp"
#include "tests/screens/drawn/pages.hpp"
#include "tests/support/files.hpp"

namespace {

const cv::Rect pay_box(40, 100, 150, 56);

cv::Mat pay_page(const std::vector<cv::Point>& places) {
  drawn::Page page;
  for (const auto& at : places) page.widgets.push_back({.box = {at, pay_box.size()}, .text = "Pay 18"});
  page.widgets.push_back({.box = {250, 100, 150, 56}, .text = "Pay 19"});
  return drawn::draw(page);
}

}  // namespace

TEST_CASE("drawn templates are found where they are, and nowhere once they have changed") {
  constexpr int seeds = 2;
  int missed = 0;
  for (size_t fate = 0; fate < drawn::fate_names.size(); ++fate) {
    for (size_t medium = 0; medium < drawn::medium_names.size(); ++medium) {
      for (int seed = 0; seed < seeds; ++seed) {
        INFO(drawn::fate_names[fate] << ", " << drawn::medium_names[medium] << ", seed " << seed);
        const auto trial = drawn::match_case(drawn::Fate(fate), drawn::Medium(medium), seed);
        const auto judgement = drawn::judge(trial, screens::find_image(trial.wanted, trial.picture));
        // When both were photographed, an exposure a third longer can undo a slight dimming.
        const bool undecidable =
            drawn::Fate(fate) == drawn::Fate::dimmed && drawn::Medium(medium) == drawn::Medium::both_camera;
        if (!undecidable) CHECK(judgement != drawn::Judgement::false_match);
        missed += judgement == drawn::Judgement::missed ? 1 : 0;
      }
    }
  }
  CHECK(missed <= 2);
}

TEST_CASE("every copy is found to the pixel, but not its lookalike") {
  const std::vector<cv::Point> places{pay_box.tl(), {0, 584}, {330, 0}, {201, 333}};
  const auto picture = pay_page(places);
  const auto matches = screens::find_image(picture(pay_box), picture, {.all = true});
  std::vector<cv::Point> found;
  for (const auto& match : matches.found) found.push_back(match.box.tl());
  CHECK_THAT(found, Catch::UnorderedEquals(places));
  REQUIRE(matches.nearest);
  CHECK(matches.nearest->box.contains({325, 128}));
  CHECK(matches.nearest->problem == "a part of it differs");
  CHECK(screens::find_image(picture(pay_box), picture).found.size() == 1);
}

TEST_CASE("a fixed scale finds no other size") {
  const auto picture = pay_page({pay_box.tl()});
  cv::Mat larger;
  cv::resize(picture, larger, {}, 1.4, 1.4);
  CHECK(screens::find_image(picture(pay_box), larger, {1, 1}).found.empty());
  CHECK(screens::find_image(picture(pay_box), larger, {1.4, 1.4}).found.size() == 1);
  CHECK(screens::find_image(picture(pay_box), larger).found.at(0).scale == Approx(1.4).margin(0.02));
}

TEST_CASE("a crop of any shape and mask is found in the picture that it came from") {
  cv::RNG random(5);
  for (int trial = 0; trial < 60; ++trial) {
    cv::Mat picture(random.uniform(2, 12), random.uniform(2, 12), CV_8UC3);
    random.fill(picture, cv::RNG::UNIFORM, 0, 256);
    cv::resize(picture, picture, picture.size() * random.uniform(2, 16));
    cv::Rect box(0, 0, random.uniform(4, picture.cols + 1), random.uniform(4, picture.rows + 1));
    box += cv::Point(random.uniform(0, picture.cols - box.width + 1), random.uniform(0, picture.rows - box.height + 1));
    cv::Mat wanted = picture(box).clone();
    if (trial % 2 == 0) {
      cv::cvtColor(wanted, wanted, cv::COLOR_BGR2BGRA);
      wanted(cv::Rect(1, 1, random.uniform(1, box.width), random.uniform(1, box.height))) = cv::Scalar();
    }
    INFO("trial " << trial << ": " << box << " in " << picture.size());
    const auto matches = screens::find_image(wanted, picture, {.all = trial % 3 == 0});
    CHECK_FALSE(matches.found.empty());
    CHECK_NOTHROW(screens::find_image(picture, picture(box)));
  }
}

TEST_CASE("the public screenshots are matched rightly") {
  const auto folder = support::test_data("match");
  if (!folder) return;
  const auto manifest = nlohmann::json::parse(support::file_text(*folder / "manifest.json"));
  for (const auto& sample : manifest["cases"]) {
    INFO(sample["id"]);
    const auto wanted = screens::decode_template(support::file_text(*folder / sample["template"]));
    const auto picture = screens::decode_picture(support::file_text(*folder / sample["frame"]));
    const auto options =
        sample.value("fixed_scale_only", false) ? screens::MatchOptions{1, 1} : screens::MatchOptions{};
    const auto found = screens::find_image(wanted, picture, options).found;
    REQUIRE(found.empty() == sample["boxes"].empty());
    if (found.empty()) continue;
    CHECK(std::ranges::any_of(sample["boxes"].get<std::vector<std::array<int, 4>>>(), [&](const auto& box) {
      return screens::overlap_of(found[0].box, {box[0], box[1], box[2], box[3]}) >= 0.6;
    }));
  }
}
