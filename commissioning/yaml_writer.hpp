#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/geometry.hpp"
#include "language/yaml_document.hpp"

// Builds and edits YAML as the language reads it, so that what is not touched stays as it was written.
namespace commissioning {

using language::Node;

/// To three decimals.
Node to_node(double number);
Node to_node(common::Vec2 point);
Node to_node(common::Vec3 point);
Node to_node(common::Range range);
Node to_node(const common::Corners& corners);
Node list_of(std::vector<Node> items);
Node map_of(const std::vector<std::pair<std::string, Node>>& entries);

/// The value under a key, which is added if missing.
Node& entry_of(Node& map, const std::string& key);

/// `heading` becomes a comment. Comments that the values had when they were read are lost.
std::string to_yaml(const Node& root, const std::string& heading);
/// The value alone, in flow style.
std::string to_one_line(const Node& value);

/// Replaces a file in one step, making its folder if need be. Throws language::InputError.
void write_file(const std::filesystem::path& file, const std::string& text, bool owner_only = false);

}  // namespace commissioning
