#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/geometry.hpp"
#include "common/time.hpp"
#include "language/yaml_document.hpp"

// Gives YAML values their types. Each `as_` function throws a Mistake that says what was expected.
namespace language {

/// Never empty.
std::string as_text(const Node& node);
/// One text, or a list of them.
std::vector<std::string> as_texts(const Node& node);
double as_number(const Node& node);
double as_positive(const Node& node);
int as_integer(const Node& node, int least, int most);
bool as_flag(const Node& node);
/// With a unit: `80ms`, `2.5 s`, `1h30m`.
common::Seconds as_duration(const Node& node);
/// Relative to the file that holds it.
std::filesystem::path as_path(const Node& node);
common::Vec2 as_vec2(const Node& node);
common::Vec3 as_vec3(const Node& node);
common::Range as_range(const Node& node);
/// `{x: [low, high], y: [low, high]}`
common::Area as_area(const Node& node);
/// An area within 0 to 1.
common::Area as_region(const Node& node);
common::Corners as_corners(const Node& node);
const std::vector<Node>& as_list(const Node& node);
const std::vector<Node::Entry>& as_entries(const Node& node);

/// The items of a list, or the value itself.
std::vector<const Node*> one_or_many(const Node& node);

/// Reads a map with known keys. Mistakes are collected, not thrown, and leave the target as it was.
class Fields {
 public:
  /// `what` names the map in messages: "a terminal".
  Fields(const Node& node, std::string what, const std::vector<std::string>& keys, Diagnostics& diagnostics);

  const Node* find(std::string_view key) const { return node_.find(key); }

  /// Calls `use(node)` if the key is there.
  template <class Use>
  void optional(std::string_view key, Use&& use) const {
    if (const auto* value = find(key)) diagnostics_.attempt([&] { use(*value); });
  }

  template <class Target, class Convert>
  void optional(std::string_view key, Target& target, Convert&& convert) const {
    optional(key, [&](const Node& value) { target = convert(value); });
  }

  template <class... Arguments>
  void required(std::string_view key, Arguments&&... arguments) const {
    if (find(key) == nullptr) report_missing(key);
    optional(key, std::forward<Arguments>(arguments)...);
  }

  /// Refuses a `version` other than 1.
  void check_version() const;

 private:
  void report_missing(std::string_view key) const;

  const Node& node_;
  std::string what_;
  Diagnostics& diagnostics_;
  std::string misspelt_;  // Advice given for unknown keys, so that a misspelt key is not also reported as missing.
};

}  // namespace language
