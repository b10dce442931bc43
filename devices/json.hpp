#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "language/yaml_document.hpp"

// JSON values are YAML nodes, so that they pass between messages and variables unchanged.
// A scalar is a string unless it is unquoted and spelt like a JSON number, `true` or `false`. An empty node is null.
namespace devices {

using language::Node;

Node json_string(std::string text);
Node json_number(int64_t number);
Node json_flag(bool flag);
Node json_object(std::initializer_list<std::pair<std::string, Node>> members = {});
Node json_array(std::vector<Node> items);
void set_member(Node& object, const std::string& key, Node value);
/// Null if there is none.
const Node& member(const Node& object, std::string_view key);

bool is_json_string(const Node& scalar);
std::optional<int64_t> json_integer(const Node& value);

/// Throws Malformed, also for more than 64 levels or 100,000 values.
Node parse_json(std::string_view text);
std::string to_json(const Node& value);

/// Why `actual` is not as `expected`, where an object may have further members. Empty if it is.
std::optional<std::string> difference(const Node& expected, const Node& actual, const std::string& path = "");

}  // namespace devices
