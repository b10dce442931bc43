#include "devices/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "common/regex.hpp"
#include "common/text.hpp"
#include "devices/bytes.hpp"

namespace devices {
namespace {

class NodeBuilder : public nlohmann::json::json_sax_t {
 public:
  Node root;

  bool null() override { return place({}); }
  bool boolean(bool value) override { return place(json_flag(value)); }
  bool number_integer(int64_t value) override { return place(json_number(value)); }
  bool number_unsigned(uint64_t value) override { return place(Node::scalar(std::to_string(value))); }
  bool number_float(double /*value*/, const std::string& text) override { return place(Node::scalar(text)); }
  bool string(std::string& text) override { return place(json_string(std::move(text))); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Node::Kind::map); }
  bool start_array(size_t /*size*/) override { return open(Node::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    open_.back().entries.push_back({std::move(name)});
    return true;
  }
  // The library's own message quotes the text, cut short where a secret could no longer be recognised.
  bool parse_error(size_t at, const std::string& /*token*/, const nlohmann::json::exception& /*error*/) override {
    throw Malformed(fmt::format("it is not JSON from byte {} on", at));
  }

 private:
  bool open(Node::Kind kind) {
    if (open_.size() == 64) throw Malformed("its JSON is nested more than 64 deep");
    open_.push_back({.kind = kind});
    return true;
  }

  bool close() {
    auto done = std::move(open_.back());
    open_.pop_back();
    return place(std::move(done));
  }

  bool place(Node value) {
    if (++values_ > 100'000) throw Malformed("its JSON has more than 100,000 values");
    if (open_.empty()) {
      root = std::move(value);
    } else if (open_.back().is_list()) {
      open_.back().items.push_back(std::move(value));
    } else {
      open_.back().entries.back().value = std::move(value);
    }
    return true;
  }

  std::vector<Node> open_;
  size_t values_ = 0;
};

std::string json_quoted(const std::string& text) {
  std::string quoted = "\"";
  for (const char symbol : common::encode_utf8(common::decode_utf8(text))) {
    if (symbol == '"' || symbol == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(symbol) < ' ' ? fmt::format("\\u{:04x}", +symbol) : std::string(1, symbol);
  }
  return quoted + '"';
}

bool same_scalar(const Node& expected, const Node& actual) {
  if (is_json_string(actual)) return expected.text == actual.text && is_json_string(expected);
  if (actual.text == "true" || actual.text == "false") return expected.text == actual.text && !expected.quoted;
  if (expected.text == actual.text) return true;  // Even "1" accepts the number 1.
  // Whole numbers may be too long for a double to tell apart.
  if (is_json_string(expected) || (expected.text + actual.text).find_first_of(".eE") == std::string::npos) return false;
  double a = 0;
  double b = 0;
  const auto read = [](std::string_view text, double& number) {
    return std::from_chars(text.begin(), text.end(), number).ec == std::errc();
  };
  return read(expected.text, a) && read(actual.text, b) && a == b;
}

// Strings stay unescaped, so that secrets in them can be masked.
std::string described(const Node& value) {
  if (value.kind == Node::Kind::empty) return "null";
  return value.is_scalar() && is_json_string(value) ? '"' + value.text + '"' : value.to_string();
}

}  // namespace

Node json_string(std::string text) {
  return {.kind = Node::Kind::scalar, .text = std::move(text), .quoted = true};
}

Node json_number(int64_t number) {
  return Node::scalar(std::to_string(number));
}

Node json_flag(bool flag) {
  return Node::scalar(flag ? "true" : "false");
}

Node json_object(std::initializer_list<std::pair<std::string, Node>> members) {
  Node object{.kind = Node::Kind::map};
  for (const auto& [key, value] : members) object.entries.push_back({key, {}, value});
  return object;
}

Node json_array(std::vector<Node> items) {
  return {.kind = Node::Kind::list, .items = std::move(items)};
}

void set_member(Node& object, const std::string& key, Node value) {
  object.kind = Node::Kind::map;
  std::erase_if(object.entries, [&](const Node::Entry& entry) { return entry.key == key; });
  object.entries.push_back({key, {}, std::move(value)});
}

const Node& member(const Node& object, std::string_view key) {
  static const Node null;
  const auto* found = object.find(key);
  return found != nullptr ? *found : null;
}

bool is_json_string(const Node& scalar) {
  static const common::Regex literal(R"(\A(?:true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)\z)");
  return scalar.quoted || !literal.search(scalar.text);
}

std::optional<int64_t> json_integer(const Node& value) {
  const std::string_view text = value.text;
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && !is_json_string(value) ? std::optional(number) : std::nullopt;
}

Node parse_json(std::string_view text) {
  NodeBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder.root);
}

std::string to_json(const Node& value) {
  if (value.kind == Node::Kind::empty) return "null";
  if (value.is_scalar()) return is_json_string(value) ? json_quoted(value.text) : value.text;
  std::vector<std::string> parts;
  parts.reserve(value.items.size() + value.entries.size());
  for (const auto& item : value.items) parts.push_back(to_json(item));
  for (const auto& entry : value.entries) parts.push_back(json_quoted(entry.key) + ":" + to_json(entry.value));
  return value.is_list() ? "[" + common::join(parts, ",") + "]" : "{" + common::join(parts, ",") + "}";
}

std::optional<std::string> difference(const Node& expected, const Node& actual, const std::string& path) {
  if (expected.kind != actual.kind || expected.items.size() != actual.items.size() ||
      (expected.is_scalar() && !same_scalar(expected, actual))) {
    return fmt::format("{} is {}, not {}", path.empty() ? "it" : path, described(actual), described(expected));
  }
  const auto below = [&](const std::string& name) { return path.empty() ? name : path + "." + name; };
  for (size_t i = 0; i < expected.items.size(); ++i) {
    if (auto found = difference(expected.items[i], actual.items[i], below(std::to_string(i)))) return found;
  }
  for (const auto& entry : expected.entries) {
    const auto* value = actual.find(entry.key);
    if (value == nullptr) return below(entry.key) + " is missing";
    if (auto found = difference(entry.value, *value, below(entry.key))) return found;
  }
  return std::nullopt;
}

}  // namespace devices
