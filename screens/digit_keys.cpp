#include <algorithm>

#include "screens/resolve.hpp"
#include "vision/symbols.hpp"

namespace screens {

std::optional<std::array<cv::Rect, 10>> digit_keys(const Screen& screen) {
  // Keys are buttons, or on a pad with no outlines bare digits.
  for (const auto kind : {Class::button, Class::text}) {
    std::array<cv::Rect, 10> keys;
    int count = 0;
    int unsure = 0;
    for (const auto& element : screen.elements) {
      if (element.kind != kind || element.covered || element.lines.empty()) continue;
      const auto symbols = vision::symbols_of(element.lines[0]);  // Letters may stand under the digit.
      if (symbols.size() != 1 || symbols[0].point < U'0' || symbols[0].point > U'9') continue;
      keys[symbols[0].point - U'0'] = element.box;
      ++count;
      unsure += symbols[0].doubted && element.lines[0].second_reading != element.lines[0].text ? 1 : 0;
    }
    // Ten different digits can be wrong only if two were each misread as the other, so one may be in doubt.
    if (count == 10 && unsure <= 1 && std::ranges::none_of(keys, &cv::Rect::empty)) return keys;
  }
  return std::nullopt;
}

}  // namespace screens
