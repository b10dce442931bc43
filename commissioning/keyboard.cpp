#include "commissioning/keyboard.hpp"

#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <map>

#include "common/text.hpp"

namespace commissioning {
namespace {

constexpr int key_poll_ms = 50;
constexpr char escape_key = '\x1b';
constexpr char end_of_input_key = '\x04';

}  // namespace

Keyboard::Keyboard(int descriptor, EventLoop& loop) : descriptor_(descriptor), loop_(loop) {
  termios mode{};
  if (tcgetattr(descriptor_, &mode) != 0) return;
  original_ = mode;
  mode.c_lflag &= ~(ICANON | ECHO);  // Ctrl-C stays a signal, so that it stops a move.
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  tcsetattr(descriptor_, TCSAFLUSH, &mode);
}

Keyboard::~Keyboard() {
  if (original_) tcsetattr(descriptor_, TCSAFLUSH, &*original_);
}

bool Keyboard::byte_waiting() const {
  pollfd input{.fd = descriptor_, .events = POLLIN};
  return poll(&input, 1, key_poll_ms) > 0;
}

std::optional<char> Keyboard::byte() {
  loop_.throw_if_interrupted();
  while (!byte_waiting()) loop_.resume_after(key_poll_ms / 1000.0);
  char value = 0;
  if (read(descriptor_, &value, 1) != 1 || value == end_of_input_key) return std::nullopt;
  return value;
}

// Read to its end even if unknown, or its letters would be taken for commands.
char Keyboard::escape_sequence() {
  static const std::map<std::string, char> keys = {{"D", 'h'}, {"B", 'j'},  {"A", 'k'},
                                                   {"C", 'l'}, {"5~", 'u'}, {"6~", 'd'}};
  if (!byte_waiting()) return escape_key;
  if (const char opener = byte().value_or(0); opener != '[' && opener != 'O') return escape_key;
  std::string rest;
  while ((rest.empty() || rest.back() < '@') && byte_waiting()) rest += byte().value_or('~');
  return keys.contains(rest) ? keys.at(rest) : escape_key;
}

std::optional<char> Keyboard::key() {
  const auto first = byte();
  return first == escape_key ? escape_sequence() : first;
}

std::string Keyboard::line(const std::string& prompt) {
  std::string text;
  for (;;) {
    if (original_) std::printf("\r\x1b[K%s%s", prompt.c_str(), common::printable(text).c_str());
    std::fflush(stdout);
    const char typed = byte().value_or('\n');
    if (typed == escape_key) {
      escape_sequence();
      text.clear();
    }
    if (typed == '\n' || typed == '\r' || typed == escape_key) break;
    if (typed != '\x7f' && typed != '\b') {
      text += typed;
    } else if (!text.empty()) {
      const auto points = common::decode_utf8(text);
      text = common::encode_utf8(points.substr(0, points.size() - 1));
    }
  }
  if (original_) std::puts("");
  return std::string(common::trim(text));
}

void Keyboard::drop_typed_ahead() const {
  if (original_) tcflush(descriptor_, TCIFLUSH);
}

}  // namespace commissioning
