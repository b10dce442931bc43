#pragma once

#include <optional>
#include <string>

#include "twin/grbl.hpp"

namespace twin_tests {

/// The host's end of the line to a simulated GRBL.
class GrblHost {
 public:
  explicit GrblHost(const twin::GrblSetup& setup) : grbl(setup) {}

  void wait_until(common::Seconds time) {
    now = std::max(now, time);
    grbl.advance_to(now);
    unread += grbl.take_output();
  }

  /// Without its line end. Nothing if GRBL has no more to say.
  std::optional<std::string> next_line() {
    while (unread.empty() && grbl.next_event() != common::never) wait_until(grbl.next_event());
    if (unread.empty()) return std::nullopt;
    const size_t end = unread.find("\r\n");
    std::string line = unread.substr(0, end);
    unread.erase(0, end + 2);
    return line;
  }

  std::string ask(const std::string& bytes) {
    grbl.receive(bytes);
    return next_line().value_or("(silence)");
  }

  void skip_all() {
    while (next_line()) {
    }
  }

  twin::Grbl grbl;
  common::Seconds now = 0;
  std::string unread;
};

}  // namespace twin_tests
