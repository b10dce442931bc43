#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace protocols {

/// Cuts a board's bytes into lines, and remembers enough about them to say why a board seems deaf.
class LineReader {
 public:
  /// The lines that these bytes complete, without the empty ones. An endless line is cut into pieces.
  std::vector<std::string> read(std::string_view bytes);

  /// The likely cause of getting no proper answer, judging by all that was read.
  std::string explain_silence() const;

 private:
  std::string partial_;
  size_t byte_count_ = 0;
  size_t garbage_count_ = 0;
  bool saw_modem_command_ = false;
};

/// Whether a line holds bytes that no board's plain ASCII would.
bool is_damaged(std::string_view line);

/// A board's words, cut short and made safe for a message.
std::string quote_reply(std::string_view line);

}  // namespace protocols
