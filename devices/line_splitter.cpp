#include "devices/line_splitter.hpp"

#include <utility>

namespace devices {

std::vector<Line> LineSplitter::read(std::string_view bytes) {
  std::vector<Line> lines;
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\r') {
      // A line's end also ends an escape sequence, or noise could hide all that follows.
      if (auto line = take_unfinished(); !line.text.empty()) lines.push_back(std::move(line));
    } else if (!swallows(byte)) {
      if (line_.text.size() == longest_line_bytes) {
        lines.push_back(take_unfinished());
        line_.continued = true;
      }
      line_.text += byte;
    }
  }
  return lines;
}

Line LineSplitter::take_unfinished() {
  escape_ = Escape::none;
  return std::exchange(line_, {.start = position()});
}

bool LineSplitter::swallows(unsigned char byte) {
  if (byte == '\x1b') {
    escape_ = Escape::begun;
  } else if (escape_ == Escape::none) {
    return byte == '\0';
  } else if (escape_ == Escape::title) {
    if (byte == '\a') escape_ = Escape::none;
  } else if (escape_ == Escape::begun && (byte == '[' || byte == ']')) {
    escape_ = byte == '[' ? Escape::parameters : Escape::title;
  } else if (byte >= (escape_ == Escape::begun ? '0' : '@')) {
    escape_ = Escape::none;
  }
  return true;
}

}  // namespace devices
