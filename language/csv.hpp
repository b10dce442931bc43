#pragma once

#include <optional>

#include "language/yaml_document.hpp"

namespace language {

/// Reads a table as spreadsheets save it, and returns a map for each row. Cells stay text.
///
/// The header is the first line that names one of `wanted`, in any letter case and with spaces for underscores; those
/// columns get the wanted spelling. Unless it is given, the separator is the one that the header has. Throws a Mistake.
std::vector<Node> read_csv(const std::shared_ptr<const SourceFile>& file, const std::set<std::string>& wanted,
                           std::optional<char> separator = std::nullopt);

}  // namespace language
