#include "reports/markup.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace reports {

std::string shown(std::string_view text) {
  const bool plain = std::all_of(text.begin(), text.end(), [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; });
  return plain ? std::string(text) : common::printable(text);
}

std::string escape_markup(std::string_view text, bool in_attribute) {
  std::string escaped;
  for (const char c : shown(text)) {
    if (c == '&') {
      escaped += "&amp;";
    } else if (c == '<') {
      escaped += "&lt;";
    } else if (c == '>') {
      escaped += "&gt;";
    } else if (in_attribute && (c == '"' || c == '\n' || c == '\t')) {
      escaped += "&#" + std::to_string(c) + ";";
    } else {
      escaped += c;
    }
  }
  return escaped;
}

XmlWriter::XmlWriter(const std::filesystem::path& file) : file_(file) {
  file_.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
}

void XmlWriter::start_tag(std::string_view element, Attributes attributes) {
  line_.assign("<").append(element);
  for (const auto& [name, value] : attributes) {
    if (value.empty() && name != "name") continue;
    line_.append(" ").append(name).append("=\"").append(escape_markup(value, true)).append("\"");
  }
}

void XmlWriter::open(std::string_view element, Attributes attributes) {
  start_tag(element, attributes);
  file_.write(line_.append(">\n"));
  open_.push_back(element);
}

void XmlWriter::close() {
  file_.write(line_.assign("</").append(open_.back()).append(">\n"));
  open_.pop_back();
}

void XmlWriter::leaf(std::string_view element, Attributes attributes, std::string_view text) {
  start_tag(element, attributes);
  if (text.empty()) {
    line_.append("/>\n");
  } else {
    line_.append(">").append(escape_markup(text)).append("</").append(element).append(">\n");
  }
  file_.write(line_);
}

void XmlWriter::finish() {
  while (!open_.empty()) close();
  file_.finish();
}

}  // namespace reports
