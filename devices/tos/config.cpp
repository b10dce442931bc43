#include "devices/tos/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "devices/bytes.hpp"
#include "language/yaml_reader.hpp"

namespace devices::tos {
namespace {

using language::Value;

constexpr size_t heaviest_config_bytes = 256 << 20;

const Node& scalar_field(const Node& object, const char* key) {
  if (!member(object, key).is_scalar()) throw Malformed(fmt::format("'{}' is missing, or is not a single value", key));
  if (std::ranges::count(object.entries, key, &Node::Entry::key) > 1)
    throw Malformed(fmt::format("'{}' is given twice", key));
  return member(object, key);
}

// A configuration holds no secret, so the parser's own words can be shown: they give the line and the cause.
Node parse_config(const std::string& text) {
  try {
    return parse_json(text);
  } catch (const Malformed&) {
    try {
      const auto keep_nothing = [](int /*depth*/, auto /*event*/, auto& /*value*/) { return false; };
      std::ignore = nlohmann::json::parse(text, keep_nothing);
    } catch (const nlohmann::json::exception& error) {
      const std::string cause = error.what();
      throw Malformed("it is not JSON in UTF-8: " + cause.substr(cause.find(' ') + 1, 300));
    }
    throw;
  }
}

Value number_or_text(const std::string& group) {
  auto text = common::trim(group);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? Value{number} : Value{group};
}

Test read_test(const Node& entry, const DataType& type, const std::filesystem::path& folder) {
  auto file = scalar_field(entry, "file name").text;
  std::ranges::replace(file, '\\', '/');
  const auto& regex = scalar_field(entry, "regex").text;
  common::Regex(regex).capture_count();  // Alone first, since the wrapping could balance a stray bracket.
  Test test{file, scalar_field(entry, "label").text, "", regex, common::Regex("\\A(?:" + regex + ")\\z")};
  if (const auto& expr = scalar_field(entry, "expr").text; !common::trim(expr).empty()) {
    for (const auto& name : test.expr.emplace(expr).names()) {
      if (name != "groups" && name != "label") {
        throw Malformed(fmt::format("'expr' knows groups and label, but not '{}'", name));
      }
    }
  }
  const bool qqvga = type.source == DataType::Source::image && language::as_flag(scalar_field(entry, "qqvga size"));
  test.payload = load_payload(folder / file, type, qqvga);
  return test;
}

}  // namespace

std::optional<bool> Test::judge(std::string_view line) const {
  const auto match = whole_line.search(line);
  if (!match) return std::nullopt;
  Value::List groups;
  for (const auto& group : match->groups) groups.push_back(number_or_text(group));
  const auto look_up = [&](const std::string& name) { return name == "label" ? Value{label} : Value{groups}; };
  return !expr || expr->evaluate(look_up).truthy();
}

std::string Config::mistaken_for(const Test& test, std::string_view line) const {
  for (const auto& other : tests) {
    if (other.label == test.label || other.regex_text != test.regex_text || !other.expr) continue;
    if (other.judge(line) == true) return other.label;
  }
  return "(other)";
}

Config read_config(const Node& root, const std::filesystem::path& folder) {
  Config config{&data_type(scalar_field(root, "data type").text)};
  const auto& delay = scalar_field(root, "delay after").text;
  const auto seconds = number_or_text(delay);
  if (seconds.text() != nullptr || !(seconds.number() >= 0 && seconds.number() <= 3600)) {
    throw Malformed(fmt::format("'delay after' is {}, not 0 to 3600 seconds", delay));
  }
  config.delay_after = seconds.number();
  if (!member(root, "test data").is_list()) throw Malformed("'test data' is missing, or is not an array");
  size_t bytes = 0;
  for (const auto& entry : member(root, "test data").items) {
    try {
      config.tests.push_back(read_test(entry, *config.type, folder));
    } catch (const std::runtime_error& error) {
      throw Malformed(fmt::format("test #{}: {}", config.tests.size() + 1, error.what()));
    }
    bytes += config.tests.back().payload.size();
    if (bytes > heaviest_config_bytes) throw Malformed("the tests hold more than 256 MB; split the configuration");
  }
  return config;
}

Config load_config(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const auto text = read_bytes(file);
  try {
    return read_config(parse_config(text), folder);
  } catch (const Malformed& error) {
    throw Malformed(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace devices::tos
