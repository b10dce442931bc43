#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/regex.hpp"
#include "devices/json.hpp"
#include "devices/line_splitter.hpp"

namespace devices {

/// Something that a device said, or an event.
struct Message {
  enum class Kind { line, request, response, notification, control, event };

  Kind kind = Kind::line;
  Line line;
  std::string method;  // Or the event's name.
  Node id;
  std::string session;
  Node params;
  uint64_t serial = 0;  // Its place among the device's messages.

  std::string to_string() const;
  /// As a variable: a line's text, or else a map with method, id, session and params.
  Node to_node() const;
  /// About how much memory it holds.
  size_t weight() const;
};

/// A point in a device's output, which may lie inside a line.
struct Mark {
  uint64_t serial = 0;
  uint64_t text_position = 0;
};

/// Which messages an expectation is about.
class Selector {
 public:
  enum class By { text, line, regex, prompt, method, id, event, any };

  /// Throws common::RegexError. A `session` leaves out the messages of all others.
  Selector(By by, std::string pattern, std::string session = "");

  /// Only what came after `since` counts. `groups` receives a regex's match and captures.
  bool selects(const Message& message, const Mark& since, std::vector<std::string>* groups = nullptr) const;
  /// Whether an unfinished line stands at this prompt.
  bool is_prompted_by(const Line& line, const Mark& since) const;
  /// How many edits would make a message of the right kind fit, about. Empty for another kind.
  std::optional<size_t> distance(const Message& message) const;

  bool is_event(const std::string& name) const { return by_ == By::event && pattern_ == name; }
  By by() const { return by_; }
  std::string to_string() const;

 private:
  bool selects_line(const Line& line, size_t from, std::vector<std::string>* groups) const;

  By by_;
  std::string pattern_;
  std::string session_;
  std::optional<common::Regex> regex_;
  std::string regex_literal_;  // Every match holds this, and looking for it is far quicker than the regex.
};

}  // namespace devices
