#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "tests/support/program.hpp"

namespace {

/// Writes screen.png with two buttons, and one of them as button.png.
void write_two_buttons(const support::ScratchFolder& folder) {
  cv::Mat screen(240, 320, CV_8UC3, cv::Scalar::all(235));
  for (const int y : {30, 140}) {
    cv::rectangle(screen, {40, y, 160, 56}, {160, 80, 20}, cv::FILLED);
    cv::putText(screen, "PAY", {90, y + 38}, cv::FONT_HERSHEY_SIMPLEX, 1, cv::Scalar::all(255), 2, cv::LINE_AA);
  }
  cv::imwrite(folder / "screen.png", screen);
  cv::imwrite(folder / "button.png", screen({40, 30, 160, 56}));
}

}  // namespace

TEST_CASE("find prints its matches, and tells none from bad input") {
  const support::ScratchFolder folder;
  write_two_buttons(folder);
  const auto all =
      support::run_program(folder, {"find", "button.png", "screen.png", "--json", "--all", "--fixed-scale"});
  CHECK(all.status == 0);
  const auto matches = nlohmann::json::parse(all.output).at("matches");
  REQUIRE(matches.size() == 2);
  CHECK(matches[0]["box"][0] == 40);
  CHECK(matches[0]["score"] >= matches[1]["score"]);

  const auto none = support::run_program(folder, {"find", "screen.png", "button.png", "--json"});
  CHECK(none.status == 1);
  CHECK(none.output == "{\"matches\":[]}\n");

  folder.write("huge.ppm", "P6 30000 30000 255\n");
  const auto huge = support::run_program(folder, {"find", "button.png", "huge.ppm"});
  CHECK(huge.status == 2);
  CHECK_THAT(huge.errors, Catch::Contains("huge.ppm: the picture is 30000 x 30000"));
}

TEST_CASE("read --tree prints and draws a screen's elements") {
  const support::ScratchFolder folder;
  write_two_buttons(folder);
  CHECK_THAT(support::run_program(folder, {"read", "--tree", "screen.png"}).output,
             Catch::Matches("(button .* 'PAY'\n){2}"));
  CHECK_FALSE(cv::imread(folder / "screen.tree.png").empty());
  const auto tree =
      nlohmann::json::parse(support::run_program(folder, {"read", "--tree", "--json", "screen.png"}).output);
  CHECK(tree.at("elements").at(1).at("children").at(0).at("class") == "text");
}
