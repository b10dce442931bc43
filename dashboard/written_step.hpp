#pragma once

#include <filesystem>

#include "commissioning/yaml_writer.hpp"
#include "screens/locator.hpp"

namespace dashboard {

using language::Node;

/// A step as it will stand in a suite, with the images that it names.
struct WrittenStep {
  std::string name;
  Node value;
  std::vector<screens::ImageFile> images;  // Named relative to the suite.

  /// On one line, without the dash.
  std::string yaml() const;
  /// Throws language::InputError.
  void write_images(const std::filesystem::path& suite_folder) const;

  /// The map that stands for a locator in `value`. Its crops join `images`.
  Node describe(const screens::Locator& locator);
};

/// Text that stays text, even if it looks like a variable.
Node literal(std::string text);

}  // namespace dashboard
