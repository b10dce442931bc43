#include "screens/resolve.hpp"

#include "screens/match.hpp"
#include "screens/picture.hpp"
#include "vision/expectation.hpp"

namespace screens {
namespace {

Resolution counted(std::vector<Place> places) {
  using enum Resolution::Outcome;
  return {places.empty() ? absent : places.size() == 1 ? found : ambiguous, places};
}

}  // namespace

Resolution resolve_image(const cv::Mat& picture, const ImageFile& image) {
  std::vector<Place> places;
  for (const auto& match : find_image(decode_template(image.bytes), picture, {.all = true}).found) {
    places.push_back({match.box});
  }
  return counted(places);
}

Resolution resolve(const Screen& screen, const Locator& locator) {
  if (locator.image) return resolve_image(screen.picture, *locator.image);
  if (!screen.problem.empty()) return {.evidence = screen.problem};
  std::vector<Place> places;
  for (const auto& element : screen.elements) {
    const auto finding = vision::find({element.lines}, {.pattern = locator.text.value_or("")});
    if (finding.presence == vision::Finding::Presence::present) places.push_back({element.box});
  }
  return counted(places);
}

std::optional<std::array<cv::Rect, 10>> digit_keys(const Screen& screen) {
  std::array<cv::Rect, 10> keys;
  for (int digit = 0; digit < 10; ++digit) {
    const auto key = resolve(screen, {.text = std::to_string(digit)});
    if (key.outcome != Resolution::Outcome::found) return std::nullopt;
    keys[digit] = key.places[0].box;
  }
  return keys;
}

}  // namespace screens
