#include "devices/message.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "common/text.hpp"

namespace devices {
namespace {

size_t weight_of(const Node& node) {
  size_t weight = sizeof(Node::Entry) + node.text.size();
  for (const auto& item : node.items) weight += weight_of(item);
  for (const auto& entry : node.entries) weight += entry.key.size() + weight_of(entry.value);
  return weight;
}

// The longest plain text that every match holds. It reads only as far as the syntax is simple.
std::string required_literal(std::string_view regex) {
  const auto among = [](char symbol, std::string_view some) { return some.find(symbol) != std::string_view::npos; };
  if (regex.find('|') != std::string_view::npos) return "";
  std::string longest;
  std::string run;
  int depth = 0;
  for (size_t at = 0; at <= regex.size(); ++at) {
    const char symbol = at < regex.size() ? regex[at] : '$';
    const char next = at + 1 < regex.size() ? regex[at + 1] : '$';
    const bool plain = std::isalnum(static_cast<unsigned char>(symbol)) != 0 || among(symbol, " =:_");
    if (plain && depth == 0 && !among(next, "?*{\\")) {
      run += symbol;
      continue;
    }
    if (run.size() > longest.size()) longest = run;
    run.clear();
    depth += symbol == '(' ? 1 : symbol == ')' ? -1 : 0;
    if (among(symbol, "[{") || (symbol == '(' && among(next, "?*"))) break;
    if (symbol == '\\' && !among(next, "bBdDsSwWAz.()[]+*?$\\")) break;
    if (symbol == '\\') ++at;
  }
  return longest;
}

// Whether `at` lies inside a word or a number, such as 12,50.
bool splits_a_word(std::string_view text, size_t at) {
  const auto byte = [&](size_t index) { return index < text.size() ? static_cast<unsigned char>(text[index]) : 0; };
  const auto letter = [&](size_t index) { return std::isalnum(byte(index)) != 0 || byte(index) >= 0x80; };
  const auto decimal_mark = [&](size_t index) {
    return (byte(index) == '.' || byte(index) == ',') && std::isdigit(byte(index - 1)) != 0 &&
           std::isdigit(byte(index + 1)) != 0;
  };
  return (letter(at - 1) && letter(at)) || decimal_mark(at) || decimal_mark(at - 1);
}

size_t older_part(const Line& line, const Mark& since) {
  return since.text_position > line.start ? std::min<size_t>(since.text_position - line.start, line.text.size()) : 0;
}

}  // namespace

std::string Message::to_string() const {
  if (kind == Kind::line) return line.continued ? "(more of a very long line)" : line.text;
  static const std::array<const char*, 6> kinds = {"", "request", "response", "notification", "control", "event"};
  return fmt::format("{}{} {}{}{}", session.empty() ? "" : "[" + session + "] ", kinds.at(static_cast<size_t>(kind)),
                     method, id.is_scalar() ? " #" + id.text : "",
                     params.kind == Node::Kind::empty ? "" : " " + params.to_string());
}

Node Message::to_node() const {
  if (kind == Kind::line) return json_string(line.text);
  return json_object(
      {{"method", json_string(method)}, {"id", id}, {"session", json_string(session)}, {"params", params}});
}

size_t Message::weight() const {
  return line.text.size() + method.size() + weight_of(id) + weight_of(params);
}

Selector::Selector(By by, std::string pattern, std::string session)
    : by_(by), pattern_(std::move(pattern)), session_(std::move(session)) {
  if (by == By::line || by == By::prompt) pattern_ = std::string(common::trim(pattern_));
  if (by != By::regex) return;
  regex_.emplace(pattern_);
  regex_literal_ = required_literal(pattern_);
}

bool Selector::selects(const Message& message, const Mark& since, std::vector<std::string>* groups) const {
  using Kind = Message::Kind;
  if (message.serial < since.serial || (!session_.empty() && session_ != message.session)) return false;
  switch (by_) {
    case By::any:
      return message.kind != Kind::event && message.kind != Kind::control &&
             (message.kind != Kind::line || older_part(message.line, since) < message.line.text.size());
    case By::event:
      return message.kind == Kind::event && message.method == pattern_;
    case By::method:
      return message.kind != Kind::event && message.method == pattern_;
    case By::id:
      return message.kind == Kind::response && message.id.text == pattern_;
    default:
      return message.kind == Kind::line && selects_line(message.line, older_part(message.line, since), groups);
  }
}

bool Selector::selects_line(const Line& line, size_t from, std::vector<std::string>* groups) const {
  const std::string_view text = line.text;
  if (by_ == By::line) return from == 0 && !line.continued && common::trim(text) == pattern_;
  if (by_ == By::regex) {
    auto match = text.find(regex_literal_, from) != std::string_view::npos ? regex_->search(text, from) : std::nullopt;
    if (match && groups != nullptr) *groups = std::move(match->groups);
    return match.has_value();
  }
  for (size_t at = from; (at = text.find(pattern_, at)) != std::string_view::npos; ++at) {
    if (!splits_a_word(text, at) && !splits_a_word(text, at + pattern_.size())) return true;
  }
  return false;
}

bool Selector::is_prompted_by(const Line& line, const Mark& since) const {
  return by_ == By::prompt && common::trim(line.text).ends_with(pattern_) &&
         selects_line(line, older_part(line, since), nullptr);
}

std::optional<size_t> Selector::distance(const Message& message) const {
  constexpr size_t longest_compared = 200;
  if ((by_ <= By::prompt) != (message.kind == Message::Kind::line)) return std::nullopt;
  if ((by_ == By::event) != (message.kind == Message::Kind::event)) return std::nullopt;
  const auto& text = by_ <= By::prompt ? message.line.text : by_ == By::id ? message.id.text : message.method;
  const auto wanted = common::decode_utf8(common::fold(pattern_.substr(0, longest_compared)));
  const auto seen = common::decode_utf8(common::fold(text.substr(0, longest_compared)));
  size_t least = common::edit_distance(wanted, seen);
  for (size_t at = 0; at + wanted.size() <= seen.size(); ++at) {
    least = std::min(least, common::edit_distance(wanted, std::u32string_view(seen).substr(at, wanted.size())));
  }
  return least;
}

std::string Selector::to_string() const {
  static const std::array<const char*, 7> words = {"", "the line ",        "the regex ", "the prompt ",
                                                   "", "the response to ", "the event "};
  const auto what = by_ == By::any ? "any other message" : words.at(static_cast<size_t>(by_)) + ("'" + pattern_ + "'");
  return session_.empty() ? what : fmt::format("{} in the session '{}'", what, session_);
}

}  // namespace devices
