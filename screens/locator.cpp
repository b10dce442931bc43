#include "screens/locator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"

namespace screens {

std::string describe(const Locator& locator) {
  std::vector<std::string> parts;
  if (locator.kind) parts.emplace_back(name_of(*locator.kind));
  if (locator.text) parts.push_back(fmt::format("'{}'", *locator.text));
  if (locator.image) parts.push_back("image " + locator.image->name);
  for (const auto& [side, anchor] : locator.relations) {
    std::string words(name_of(side));
    std::ranges::replace(words, '_', ' ');
    parts.push_back(fmt::format(fmt::runtime(anchor.relations.empty() ? "{} {}" : "{} ({})"), words, describe(anchor)));
  }
  return common::join(parts, " ");
}

}  // namespace screens
