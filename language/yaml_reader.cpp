#include "language/yaml_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <map>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

[[noreturn]] void expected(const Node& node, std::string_view what, const std::string& advice = "") {
  if (node.kind == Node::Kind::empty) {
    const bool comment = node.where.source_line().find('#') != std::string_view::npos;
    throw Mistake(node.where, fmt::format("the value is empty, but {} is expected", what),
                  comment ? "'#' begins a comment; put quotes around it: \"#\"" : advice);
  }
  const auto found = node.is_scalar() ? "'" + node.text + "'" : node.is_list() ? "a list" : "names and values";
  throw Mistake(node.where, fmt::format("expected {}, not {}", what, found), advice);
}

template <size_t count>
std::array<double, count> as_numbers(const Node& node, std::string_view shape) {
  if (!node.is_list() || node.items.size() != count) {
    throw Mistake(node.where, fmt::format("expected {} numbers: {}", count, shape),
                  node.items.size() > count ? "write decimals with a point, as in 12.5" : "");
  }
  std::array<double, count> numbers{};
  std::transform(node.items.begin(), node.items.end(), numbers.begin(), as_number);
  return numbers;
}

// In `[Total 12,50]` YAML sees two items where the writer meant one amount.
void refuse_split_amount(const Node& first, const Node& second) {
  const bool touching = first.where.line == second.where.line &&
                        first.where.column + static_cast<int>(first.text.size()) + 1 == second.where.column;
  if (touching && !first.quoted && !second.quoted && std::isdigit(static_cast<unsigned char>(first.text.back())) != 0 &&
      std::isdigit(static_cast<unsigned char>(second.text.front())) != 0) {
    throw Mistake(first.where, "a comma ends a value inside brackets, so this is read as two",
                  fmt::format("write \"{0},{1}\" for one, or {0}, {1} for two", first.text, second.text));
  }
}

}  // namespace

std::string as_text(const Node& node) {
  if (!node.is_scalar()) expected(node, "text", node.is_map() ? "put quotes around text that holds ': '" : "");
  if (common::trim(node.text).empty()) throw Mistake(node.where, "the text is empty");
  return node.text;
}

std::vector<std::string> as_texts(const Node& node) {
  std::vector<std::string> texts;
  for (const auto* item : one_or_many(node)) texts.push_back(as_text(*item));
  for (size_t i = 1; i < node.items.size(); ++i) refuse_split_amount(node.items[i - 1], node.items[i]);
  return texts;
}

double as_number(const Node& node) {
  auto text = common::trim(node.text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (!node.is_scalar() || error != std::errc() || end != text.end() || !std::isfinite(number)) {
    expected(node, "a number", text.find(',') != std::string_view::npos ? "write decimals with a point" : "");
  }
  return number;
}

double as_positive(const Node& node) {
  const double number = as_number(node);
  if (number <= 0) expected(node, "a number above 0");
  return number;
}

int as_integer(const Node& node, int least, int most) {
  const double number = as_number(node);
  if (number != std::floor(number) || number < least || number > most) {
    expected(node, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(number);
}

bool as_flag(const Node& node) {
  const auto word = common::fold(node.text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  expected(node, "true or false");
}

common::Seconds as_duration(const Node& node) {
  constexpr common::Seconds longest = 366 * 86400;
  static const common::Regex term(R"(\G\s*([0-9]{1,12}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})\s*([a-z]*)\s*)");
  static const std::map<std::string, double> units = {{"ms", 0.001},   {"s", 1},       {"sec", 1},     {"second", 1},
                                                      {"seconds", 1},  {"m", 60},      {"min", 60},    {"minute", 60},
                                                      {"minutes", 60}, {"h", 3600},    {"hour", 3600}, {"hours", 3600},
                                                      {"d", 86400},    {"day", 86400}, {"days", 86400}};
  constexpr size_t longest_text = 100;
  const auto text = node.text.size() <= longest_text ? common::fold(node.text) : "";
  common::Seconds total = 0;
  size_t at = 0;
  do {
    const auto match = term.search(text, at);
    if (match && match->groups[2].empty() && match->end == text.size() && at == 0) {
      throw Mistake(node.where, fmt::format("the time '{}' has no unit", node.text),
                    fmt::format("write {0}ms or {0}s", match->groups[1]));
    }
    const auto unit = match ? units.find(match->groups[2]) : units.end();
    if (unit == units.end()) expected(node, "a time with its unit", "write it like 500ms, 2.5s, 10m or 1h30m");
    total += as_number(Node::scalar(match->groups[1])) * unit->second;
    at = match->end;
  } while (at < text.size());
  if (total > longest) expected(node, "a time of at most a year");
  return total;
}

std::filesystem::path as_path(const Node& node) {
  auto path = as_text(node);
  std::replace(path.begin(), path.end(), '\\', '/');
  const auto too_long = [](const std::filesystem::path& part) { return part.native().size() > NAME_MAX; };
  if (path.size() >= PATH_MAX || path.find('\0') != std::string::npos ||
      std::ranges::any_of(std::filesystem::path(path), too_long)) {
    throw Mistake(node.where, "no file can have this name");
  }
  return node.where.resolve(path);
}

common::Vec2 as_vec2(const Node& node) {
  const auto [x, y] = as_numbers<2>(node, "[x, y]");
  return {x, y};
}

common::Vec3 as_vec3(const Node& node) {
  const auto [x, y, z] = as_numbers<3>(node, "[x, y, z]");
  return {x, y, z};
}

common::Range as_range(const Node& node) {
  const auto [low, high] = as_numbers<2>(node, "[low, high]");
  if (low >= high) throw Mistake(node.where, "the range is empty", "give the lower number first");
  return {low, high};
}

common::Area as_area(const Node& node) {
  const auto* x = node.find("x");
  const auto* y = node.find("y");
  if (x == nullptr || y == nullptr || node.entries.size() != 2) {
    throw Mistake(node.where, "expected an area: {x: [low, high], y: [low, high]}");
  }
  return {as_range(*x), as_range(*y)};
}

common::Area as_region(const Node& node) {
  const auto area = as_area(node);
  if (std::min(area.x.low, area.y.low) < 0 || std::max(area.x.high, area.y.high) > 1) {
    throw Mistake(node.where, "a region is given in fractions of the display, from 0 to 1");
  }
  return area;
}

common::Corners as_corners(const Node& node) {
  if (node.items.size() != 4) throw Mistake(node.where, "expected four corners: [[x, y], [x, y], [x, y], [x, y]]");
  common::Corners corners;
  std::transform(node.items.begin(), node.items.end(), corners.begin(), as_vec2);
  for (size_t i = 0; i < 4; ++i) {
    if (!common::Area{{0, 1}, {0, 1}}.contains(corners[i])) {
      throw Mistake(node.items[i].where, "corners are fractions of the picture, from 0 to 1");
    }
    const auto along = corners[(i + 1) % 4] - corners[i];
    const auto next = corners[(i + 2) % 4] - corners[(i + 1) % 4];
    if (along.x * next.y - along.y * next.x <= 0) throw Mistake(node.where, "the corners do not run clockwise");
  }
  return corners;
}

const std::vector<Node>& as_list(const Node& node) {
  if (!node.is_list()) expected(node, "a list", "begin each item with '- '");
  return node.items;
}

const std::vector<Node::Entry>& as_entries(const Node& node) {
  if (!node.is_map()) expected(node, "'name: value' lines");
  return node.entries;
}

std::vector<const Node*> one_or_many(const Node& node) {
  if (!node.is_list()) return {&node};
  std::vector<const Node*> items;
  items.reserve(node.items.size());
  for (const auto& item : node.items) items.push_back(&item);
  return items;
}

Fields::Fields(const Node& node, std::string what, const std::vector<std::string>& keys, Diagnostics& diagnostics)
    : node_(node), what_(std::move(what)), diagnostics_(diagnostics) {
  if (!node.is_map()) {
    diagnostics.add(node.where, fmt::format("{} is written as 'name: value' lines", what_),
                    "its names are " + common::join(keys));
  }
  for (const auto& entry : node.entries) {
    if (std::find(keys.begin(), keys.end(), entry.key) != keys.end()) continue;
    const auto advice = common::suggest(entry.key, keys);
    diagnostics.add(entry.where, fmt::format("{} has no '{}'", what_, entry.key), advice);
    misspelt_ += advice;
  }
}

void Fields::check_version() const {
  optional("version", [](const Node& version) {
    if (as_text(version) == "1") return;
    throw Mistake(version.where, fmt::format("this file has format version {}, but version 1 is known", version.text),
                  "use a newer orchestrator");
  });
}

void Fields::report_missing(std::string_view key) const {
  if (!node_.is_map() || misspelt_.find(fmt::format("'{}'", key)) != std::string::npos) return;
  diagnostics_.add(node_.where, fmt::format("{} needs '{}'", what_, key));
}

}  // namespace language
