#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace devices {

struct Line {
  std::string text;
  uint64_t start = 0;      // How much text the stream held before it.
  bool continued = false;  // The rest of a line that was too long.

  bool operator==(const Line&) const = default;
};

/// Cuts a console's bytes into lines, at LF or CR, without its escape sequences, NULs and empty lines.
/// How the bytes were split into reads makes no difference.
class LineSplitter {
 public:
  static constexpr size_t longest_line_bytes = 65536;

  std::vector<Line> read(std::string_view bytes);
  const Line& unfinished() const { return line_; }
  /// Ends the line here, as after a prompt or a lost link.
  Line take_unfinished();
  uint64_t position() const { return line_.start + line_.text.size(); }

 private:
  enum class Escape { none, begun, parameters, title };

  bool swallows(unsigned char byte);

  Line line_;
  Escape escape_ = Escape::none;
};

}  // namespace devices
