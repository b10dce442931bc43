#include "protocols/line_reader.hpp"

#include <algorithm>
#include <utility>

#include "common/text.hpp"

namespace protocols {
namespace {

constexpr size_t longest_line = 256;
constexpr size_t longest_quote = 60;

bool is_garbage(char byte) {
  return (byte < ' ' || byte > '~') && byte != '\t';
}

}  // namespace

std::vector<std::string> LineReader::read(std::string_view bytes) {
  std::vector<std::string> lines;
  byte_count_ += bytes.size();
  for (const char byte : bytes) {
    const bool ends_line = byte == '\n' || byte == '\r';
    if (!ends_line) {
      partial_ += byte;
      if (is_garbage(byte)) ++garbage_count_;
    }
    if (partial_.empty() || (!ends_line && partial_.size() < longest_line)) continue;
    if (partial_.starts_with("AT")) saw_modem_command_ = true;
    lines.push_back(std::exchange(partial_, {}));
  }
  return lines;
}

std::string LineReader::explain_silence() const {
  if (byte_count_ == 0) return "it sent nothing; check its power, its cable, the port and that it is flashed";
  if (saw_modem_command_) {
    return "modem commands came instead; ModemManager is probing the port, so install the udev rule from packaging/";
  }
  if (garbage_count_ * 5 > byte_count_) {
    return "only garbage came; the baud rate is probably wrong (115200 is usual, and GRBL 0.8 uses 9600)";
  }
  return "other text came instead; check the port, and that no other program such as ModemManager is using it";
}

bool is_damaged(std::string_view line) {
  return std::any_of(line.begin(), line.end(), is_garbage);
}

std::string quote_reply(std::string_view line) {
  return "'" + common::printable(line.substr(0, longest_quote)) + "'";
}

}  // namespace protocols
