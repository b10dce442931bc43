#include <catch2/catch.hpp>
#include <opencv2/core.hpp>
#include <random>

#include "commissioning/key_grid.hpp"
#include "commissioning/outline.hpp"
#include "commissioning/yaml_writer.hpp"
#include "tests/support/files.hpp"
#include "twin/screen_samples.hpp"

namespace commissioning {

TEST_CASE("any three keys that are not in line give the whole of an even keypad, however it lies") {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> spread(-1, 1);
  for (int round = 0; round < 200; ++round) {
    const double angle = 3.2 * spread(random);
    const auto across = common::Vec3{std::cos(angle), std::sin(angle), 0.1 * spread(random)} * 18;
    const auto down = common::Vec3{std::sin(angle), -std::cos(angle), 0.1 * spread(random)} * 13;
    const auto place = [&](const std::string& name) {
      const int row = grid_index(name) / 3;
      return common::Vec3{50, 200, 9} + across * (grid_index(name) % 3) + down * row;
    };
    std::vector<std::string> names = {"1", "2", "6", "hash", "red", "green"};
    std::shuffle(names.begin(), names.end(), random);
    names.resize(4);  // No four of these are in line.
    std::vector<GridKey> marked(names.size());
    std::ranges::transform(names, marked.begin(), [&](auto& name) { return GridKey{name, place(name)}; });
    const auto guesses = guess_grid(marked).value();
    REQUIRE(guesses.size() == 11);
    for (const auto& key : guesses) REQUIRE((key.at - place(key.name)).length() < 1e-9);
  }
}

TEST_CASE("keys in line, or marked under each other's names, give no grid") {
  CHECK_FALSE(guess_grid({{"1", {0, 0, 8}}, {"5", {17, -13, 7}}, {"9", {38, -28, 6}}, {"F1", {0, 18, 10}}}));
  CHECK_FALSE(guess_grid({{"3", {0, 0, 8}}, {"1", {38, 0, 8}}, {"red", {0, -54, 2}}}));
}

TEST_CASE("a display is found whichever way up the camera is") {
  vision::ScreenReader reader;
  const cv::Mat upright = twin::sample_screen(twin::DisplayKind::dot_matrix, {"Terminal ready"}, 5).image;
  cv::Mat turned;
  cv::rotate(upright, turned, GENERATE(cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE));
  CHECK(quoted_lines(find_display(turned, reader, "eng").value().reading) == "\"Terminal ready\"");
}

TEST_CASE("written YAML reads back as the same texts") {
  const support::ScratchFolder folder;
  const std::string text =
      GENERATE("0089", "#", "*", "a: b", "12,50", "${pin}", "null", "~", "Pääte \"valmis\"", " x", "- a", "!x");
  const auto deep = map_of({{text, list_of({Node::scalar(text)})}});
  const auto root = map_of({{text, Node::scalar(text)}, {"a", map_of({{"b", map_of({{"c", deep}})}})}});
  language::Diagnostics diagnostics;
  CHECK(language::load_yaml(folder.write("a.yaml", to_yaml(root, "Two\nlines")), diagnostics).to_string() ==
        root.to_string());
  CHECK(diagnostics.empty());
}

}  // namespace commissioning
