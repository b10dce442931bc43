#include "vision/decoding.hpp"

#include <catch2/catch.hpp>
#include <map>

namespace {

/// Each step gives some characters' probabilities, and the blank takes the rest.
vision::TextLine decoded(const std::vector<std::map<char32_t, float>>& steps) {
  const std::u32string characters = U"_ 0128OSaklos5";
  cv::Mat1f chances(steps.size(), characters.size(), 0.F);
  for (int step = 0; step < chances.rows; ++step) {
    chances(step, 0) = 1;
    for (const auto& [character, chance] : steps[step]) {
      chances(step, characters.find(character)) = chance;
      chances(step, 0) -= chance;
    }
  }
  return vision::decode_line(chances, characters);
}

}  // namespace

TEST_CASE("repeats merge unless blanks part them, and outer spaces go") {
  const auto line = decoded(
      {{{' ', 1}}, {{'1', 1}}, {{'1', 1}}, {}, {}, {{'1', 1}}, {{' ', 1}}, {}, {}, {{' ', 1}}, {{'a', 1}}, {{' ', 1}}});
  CHECK(line.text == "11 a");
  CHECK(line.certainty == std::vector<float>(4, 1));
  CHECK(decoded({{}, {}}).text.empty());
}

TEST_CASE("only a narrow character fits twice in neighbouring columns") {
  const auto twice = [](char32_t character) { return decoded({{{character, 1}}, {}, {{character, 1}}}); };
  CHECK(twice('8').text == "8");
  CHECK(twice('l').text == "ll");
  CHECK(twice('1').confidence < vision::least_certainty);
}

TEST_CASE("a character spread over steps is summed") {
  const auto line = decoded({{{'l', 0.45F}}, {{'l', 0.45F}}});
  CHECK(line.text == "l");
  CHECK(line.confidence == Approx(1 - 0.55 * 0.55));
}

TEST_CASE("a character that nearly showed casts doubt on its neighbours") {
  const auto line = decoded({{{'2', 1}}, {}, {}, {{'1', 0.4F}}, {}, {}, {{'0', 1}}, {}, {}, {{'0', 1}}});
  CHECK(line.text == "200");
  CHECK_THAT(line.certainty, Catch::Approx(std::vector{0.6F, 0.6F, 1.F}));
}

TEST_CASE("a space that nearly showed matters only between digits") {
  CHECK(decoded({{{'2', 1}}, {}, {}, {{' ', 0.4F}}, {}, {}, {{'0', 1}}}).confidence == Approx(0.6));
  CHECK(decoded({{{'o', 1}}, {}, {}, {{' ', 0.4F}}, {}, {}, {{'k', 1}}}).confidence == Approx(1));
}

TEST_CASE("looks choose among doubtful characters but never make one certain") {
  const auto unsure = decoded({{{'5', 0.55F}, {'S', 0.45F}}, {}, {}, {{'o', 0.4F}, {'O', 0.6F}}, {}, {}, {{'s', 1}}});
  CHECK(unsure.text[0] == 'S');
  CHECK_THAT(unsure.certainty, Catch::Approx(std::vector{0.45F, 1.F, 1.F}));
  CHECK(decoded({{{'5', 0.72F}, {'S', 0.28F}}, {}, {}, {{'k', 1}}}).text == "5k");
}
