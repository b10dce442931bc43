#include "screens/parser.hpp"

#include "common/text.hpp"
#include "vision/screen_reader.hpp"

namespace screens {

std::string Element::text() const {
  std::vector<std::string> parts;
  for (const auto& line : lines) parts.push_back(line.text);
  return common::join(parts, " ");
}

struct ScreenParser::Engines {
  vision::ScreenReader reader;
};

ScreenParser::ScreenParser() : engines_(std::make_unique<Engines>()) {}

ScreenParser::~ScreenParser() = default;

Screen ScreenParser::parse(const cv::Mat& picture, const std::string& language) {
  const auto reading = engines_->reader.read_display(picture, {.language = language});
  Screen screen{picture, {}, reading.problem};
  for (const auto& line : reading.lines) {
    screen.elements.push_back(
        {Class::text, {1}, {line.box.x, line.box.y, line.box.width, line.box.height}, -1, {line}});
  }
  return screen;
}

}  // namespace screens
