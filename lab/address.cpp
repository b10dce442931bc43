#include "lab/address.hpp"

#include <fmt/core.h>

#include <charconv>

#include "language/yaml_reader.hpp"

namespace lab {

std::string Address::to_string() const {
  return host.find(':') != std::string::npos ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Address parse_address(const std::string& text) {
  const auto colon = text.rfind(':');
  Address address{text.substr(0, colon)};
  const auto* end = text.data() + text.size();
  const auto number = std::from_chars(text.data() + colon + 1, end, address.port);
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  if (colon == std::string::npos || number.ec != std::errc() || number.ptr != end || address.host.empty() ||
      address.host.find_first_of(bracketed ? " /," : " /,:") != std::string::npos) {
    throw std::invalid_argument(fmt::format("'{}' is not an address such as rig-1.lab:7400 or [fd00::5]:7400", text));
  }
  return address;
}

LabFile read_lab_file(const std::filesystem::path& file) {
  using language::Node;
  language::Diagnostics diagnostics;
  LabFile lab;
  const auto add_node = [&](const Node& node) {
    try {
      lab.nodes.push_back(parse_address(language::as_text(node)).to_string());
    } catch (const std::invalid_argument& error) {
      throw language::Mistake(node.where, error.what());
    }
  };
  diagnostics.attempt([&] {
    const auto root = language::load_yaml(file, diagnostics);
    const language::Fields fields(root, "a lab", {"version", "certs", "nodes"}, diagnostics);
    fields.check_version();
    fields.optional("certs", lab.certificates, language::as_path);
    fields.required("nodes", [&](const Node& list) {
      for (const auto* node : language::one_or_many(list)) diagnostics.attempt([&] { add_node(*node); });
    });
  });
  diagnostics.throw_if_any();
  return lab;
}

}  // namespace lab
