#include "screens/parser.hpp"

#include <algorithm>
#include <cmath>

#include "screens/classes.hpp"
#include "screens/layout.hpp"
#include "screens/resolve.hpp"
#include "vision/rectify.hpp"
#include "vision/screen_reader.hpp"

namespace screens {
namespace {

void enlarge(Element& element, double factor, cv::Size picture) {
  const auto enlarged = [&](const cv::Rect& box) {
    return cv::Rect(box.tl() * factor, box.br() * factor) & cv::Rect({}, picture);
  };
  element.box = enlarged(element.box);
  for (auto& line : element.lines) {
    const auto box = enlarged({line.box.x, line.box.y, line.box.width, line.box.height});
    line.box = {box.x, box.y, box.width, box.height};
  }
}

/// The other nine vouch for each digit of a whole keypad.
void trust_keypad(Screen& screen) {
  const auto keys = digit_keys(screen);
  if (!keys) return;
  for (auto& element : screen.elements) {
    const auto holds = [&](const cv::Rect& key) { return (key & element.box) == element.box; };
    if (element.lines.empty() || element.lines[0].text.size() != 1 || std::ranges::none_of(*keys, holds)) continue;
    element.lines[0].confidence = 1;
    element.lines[0].certainty = {1};
  }
}

}  // namespace

struct ScreenParser::Engines {
  vision::TextReader reader;
};

ScreenParser::ScreenParser() : engines_(std::make_unique<Engines>()) {
  cv::setNumThreads(0);  // Parsers run side by side, each on a thread of its own.
}

ScreenParser::~ScreenParser() = default;

Screen ScreenParser::parse(const cv::Mat& picture, const std::string& language) {
  constexpr double most_pixels = 1'000'000;
  Screen screen{.picture = picture, .problem = vision::camera_problem(picture)};
  if (!screen.problem.empty()) return screen;
  const double factor = std::max(1., std::sqrt(picture.total() / most_pixels));
  const auto small = factor > 1 ? vision::resized(picture, cv::Size2d(picture.size()) / factor) : picture;
  screen.elements = classify(lay_out(engines_->reader, small, language), small);
  for (auto& element : screen.elements) enlarge(element, factor, picture.size());
  trust_keypad(screen);
  return screen;
}

}  // namespace screens
