#include "dashboard/written_step.hpp"

#include <fmt/core.h>

namespace dashboard {
namespace {

// `{text: OK}` is written `OK`, at any depth.
Node shortened(Node node) {
  if (node.entries.size() == 1 && node.entries[0].key == "text") return node.entries[0].value;
  for (auto& entry : node.entries) entry.value = shortened(entry.value);
  return node;
}

}  // namespace

std::string WrittenStep::yaml() const {
  return value.kind == Node::Kind::empty ? name : name + ": " + commissioning::to_one_line(shortened(value));
}

void WrittenStep::write_images(const std::filesystem::path& suite_folder) const {
  for (const auto& image : images) commissioning::write_file(suite_folder / image.name, image.bytes);
}

Node WrittenStep::describe(const screens::Locator& locator) {
  using commissioning::entry_of;
  Node map;
  if (locator.text) entry_of(map, "text") = literal(*locator.text);
  if (locator.image) {
    // Named by content, so that one recording never replaces another's image.
    const auto digest = static_cast<uint32_t>(std::hash<std::string>()(locator.image->bytes));
    images.push_back({fmt::format("images/{:08x}.png", digest), locator.image->bytes});
    entry_of(map, "image") = Node::scalar(images.back().name);
  }
  if (locator.kind) entry_of(map, "class") = Node::scalar(std::string(name_of(*locator.kind)));
  for (const auto& [side, anchor] : locator.relations) entry_of(map, std::string(name_of(side))) = describe(anchor);
  return map;
}

Node literal(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) text.insert(at, "$");
  return Node::scalar(std::move(text));
}

}  // namespace dashboard
