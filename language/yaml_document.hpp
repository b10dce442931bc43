#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "language/diagnostics.hpp"

namespace language {

/// A YAML value. Scalars stay text until a reader gives them a type, so `0089` and `no` are kept as written.
struct Node {
  enum class Kind { empty, scalar, list, map };
  struct Entry;

  Kind kind = Kind::empty;
  Location where;
  std::string text;
  bool quoted = false;
  std::vector<Node> items;
  std::vector<Entry> entries;

  static Node scalar(std::string text, Location where = {});
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }
  const Node* find(std::string_view key) const;
  Node* find(std::string_view key) { return const_cast<Node*>(std::as_const(*this).find(key)); }
  /// On one line, for reports.
  std::string to_string() const;
};

struct Node::Entry {
  std::string key;
  Location where;
  Node value;
};

/// These two throw a Mistake at `named_at` if the file cannot be read.
std::string read_bytes(const std::filesystem::path& file, uintmax_t largest_megabytes, const Location& named_at = {});
std::shared_ptr<const SourceFile> read_source(const std::filesystem::path& file, const Location& named_at = {});

/// Reads one YAML document. Throws a Mistake if it cannot be parsed, and collects lesser ones.
Node load_yaml(const std::filesystem::path& file, Diagnostics& diagnostics, const Location& named_at = {});

}  // namespace language
