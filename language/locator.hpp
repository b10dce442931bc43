#pragma once

#include "language/yaml_document.hpp"
#include "screens/locator.hpp"

// Locators as suites and models write them. These throw a Mistake.
namespace language {

/// `text`, `image`, `class` and the relations.
const std::vector<std::string>& locator_keys();

/// From a text or a map. The map may also hold `other_keys`, which are left to the caller.
screens::Locator read_locator(const Node& node, const std::vector<std::string>& other_keys = {});

screens::ImageFile read_image(const Node& path);

}  // namespace language
