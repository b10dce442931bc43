#include "commissioning/yaml_writer.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

namespace commissioning {
namespace {

constexpr int deepest_block = 2;

void emit(YAML::Emitter& out, const Node& node, int depth) {
  if (node.is_map()) {
    if (depth > deepest_block) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& entry : node.entries) {
      out << YAML::Key << entry.key << YAML::Value;
      emit(out, entry.value, depth + 1);
    }
    out << YAML::EndMap;
  } else if (node.is_list()) {
    if (depth > 1 || node.items.empty() || node.items[0].is_scalar()) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const auto& item : node.items) emit(out, item, deepest_block + 1);
    out << YAML::EndSeq;
  } else if (node.is_scalar()) {
    if (node.quoted) out << YAML::DoubleQuoted;
    out << node.text;
  } else {
    out << YAML::Null;
  }
}

}  // namespace

Node to_node(double number) {
  return Node::scalar(fmt::format("{}", std::round(number * 1000) / 1000 + 0.0));  // Adding zero turns -0 into 0.
}

Node to_node(common::Vec2 point) {
  return list_of({to_node(point.x), to_node(point.y)});
}

Node to_node(common::Vec3 point) {
  return list_of({to_node(point.x), to_node(point.y), to_node(point.z)});
}

Node to_node(common::Range range) {
  return to_node(common::Vec2{range.low, range.high});
}

Node to_node(const common::Corners& corners) {
  return list_of({to_node(corners[0]), to_node(corners[1]), to_node(corners[2]), to_node(corners[3])});
}

Node list_of(std::vector<Node> items) {
  return {.kind = Node::Kind::list, .items = std::move(items)};
}

Node map_of(const std::vector<std::pair<std::string, Node>>& entries) {
  Node map{.kind = Node::Kind::map};
  for (const auto& [key, value] : entries) entry_of(map, key) = value;
  return map;
}

Node& entry_of(Node& map, const std::string& key) {
  map.kind = Node::Kind::map;
  const auto found = std::ranges::find(map.entries, key, &Node::Entry::key);
  return found != map.entries.end() ? found->value : map.entries.emplace_back(Node::Entry{key}).value;
}

std::string to_yaml(const Node& root, const std::string& heading) {
  YAML::Emitter out;
  out << YAML::Comment(heading);
  emit(out, root, 0);
  return std::string(out.c_str()) + "\n";
}

std::string to_one_line(const Node& value) {
  YAML::Emitter out;
  emit(out, value, deepest_block + 1);
  return out.c_str();
}

void write_file(const std::filesystem::path& file, const std::string& text, bool owner_only) {
  namespace fs = std::filesystem;
  const fs::path unfinished = file.string() + ".new";
  try {
    fs::create_directories(fs::absolute(file).parent_path());
    std::ofstream stream(unfinished, std::ios::binary);
    if (stream && owner_only) fs::permissions(unfinished, fs::perms::owner_read | fs::perms::owner_write);
    if (!(stream << text << std::flush)) throw std::system_error(errno, std::generic_category());
    fs::rename(unfinished, file);
  } catch (const std::system_error& error) {
    throw language::InputError(fmt::format("cannot write {}: {}", file.string(), error.code().message()));
  }
}

}  // namespace commissioning
