#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lab {

struct Address {
  std::string host;
  uint16_t port = 0;

  std::string to_string() const;
};

/// `HOST:PORT`, or `[IPV6]:PORT`. Throws std::invalid_argument.
Address parse_address(const std::string& text);

/// Where a lab's nodes and keys are.
struct LabFile {
  std::filesystem::path certificates;
  std::vector<std::string> nodes;
};

/// Throws language::InputError.
LabFile read_lab_file(const std::filesystem::path& file);

}  // namespace lab
