#include "language/locator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr int deepest_locator = 4;
constexpr int largest_image_megabytes = 8;  // It travels with every frame that it is sought in.

screens::Class as_class(const Node& node) {
  const auto& names = screens::class_names;
  const auto* found = std::ranges::find(names, common::fold(as_text(node)));
  if (found != names.end()) return static_cast<screens::Class>(found - names.begin());
  throw Mistake(node.where, fmt::format("there is no class '{}'", node.text),
                common::suggest(node.text, {names.begin(), names.end()}));
}

std::string as_label(const Node& node) {
  if (node.is_list())
    throw Mistake(node.where, "expected a text or a locator, not a list", "for a fixed place, write 'at: [x, y]'");
  if (common::trim(as_text(node)).empty()) throw Mistake(node.where, "a blank text names nothing on a screen");
  return node.text;
}

screens::Locator read_nested_locator(const Node& node, const std::vector<std::string>& other_keys, int depth) {
  if (!node.is_map()) return {.text = as_label(node)};
  if (depth > deepest_locator) throw Mistake(node.where, fmt::format("locators nest at most {} deep", deepest_locator));
  screens::Locator locator;
  for (const auto& [key, where, value] : node.entries) {
    const auto& sides = screens::side_names;
    if (const auto* side = std::ranges::find(sides, key); side != sides.end()) {
      locator.relations.push_back(
          {static_cast<screens::Side>(side - sides.begin()), read_nested_locator(value, {}, depth + 1)});
    } else if (key == "text") {
      locator.text = as_label(value);
    } else if (key == "image") {
      locator.image = read_image(value);
    } else if (key == "class") {
      locator.kind = as_class(value);
    } else if (std::ranges::count(other_keys, key) == 0) {
      auto known = locator_keys();
      known.insert(known.end(), other_keys.begin(), other_keys.end());
      throw Mistake(where, fmt::format("a locator has no '{}'", key), common::suggest(key, known));
    }
  }
  if (locator.text || locator.image || locator.kind) return locator;
  throw Mistake(node.where, "a locator needs a text, an image or a class",
                "write it like {class: button, below: Amount}");
}

}  // namespace

const std::vector<std::string>& locator_keys() {
  static const auto keys = [] {
    std::vector<std::string> all{"text", "image", "class"};
    all.insert(all.end(), screens::side_names.begin(), screens::side_names.end());
    return all;
  }();
  return keys;
}

screens::Locator read_locator(const Node& node, const std::vector<std::string>& other_keys) {
  return read_nested_locator(node, other_keys, 1);
}

screens::ImageFile read_image(const Node& path) {
  return {as_text(path), read_bytes(as_path(path), largest_image_megabytes, path.where)};
}

}  // namespace language
