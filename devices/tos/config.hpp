#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/regex.hpp"
#include "common/time.hpp"
#include "devices/json.hpp"
#include "devices/tos/payload.hpp"
#include "language/expression.hpp"

namespace devices::tos {

struct Test {
  std::string file;  // As written.
  std::string label;
  std::string payload;
  std::string regex_text;
  common::Regex whole_line;
  std::optional<language::Expression> expr;

  /// Whether a result line bears out the label. Empty if it is no result line. Throws language::ExpressionError.
  std::optional<bool> judge(std::string_view line) const;
};

struct Config {
  const DataType* type = nullptr;
  common::Seconds delay_after = 0;
  std::vector<Test> tests;
  int lines_in_flight = 1;
  common::Seconds result_timeout = 3;

  /// The label that a line which failed `test` would have passed for, or "(other)".
  std::string mistaken_for(const Test& test, std::string_view line) const;
};

/// Checks all of a configuration and loads its files, whose names are relative to `folder`. Throws Malformed.
Config read_config(const Node& root, const std::filesystem::path& folder);
Config load_config(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace devices::tos
