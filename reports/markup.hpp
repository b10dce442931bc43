#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reports/folder.hpp"

namespace reports {

/// common::printable, quick for the plain ASCII that most texts are.
std::string shown(std::string_view text);

/// Any bytes as the text of an XML or HTML element, or with `in_attribute` of a quoted attribute.
std::string escape_markup(std::string_view text, bool in_attribute = false);

/// Streams an XML document. Element and attribute names are literals; all else is escaped.
class XmlWriter {
 public:
  /// Those with empty values are left out, but for `name`, which schemas require.
  using Attributes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  explicit XmlWriter(const std::filesystem::path& file);

  void open(std::string_view element, Attributes attributes = {});
  void close();
  void leaf(std::string_view element, Attributes attributes, std::string_view text = {});
  /// Closes what is open, and gives the file its name.
  void finish();

 private:
  void start_tag(std::string_view element, Attributes attributes);

  OutputFile file_;
  std::vector<std::string_view> open_;
  std::string line_;
};

}  // namespace reports
