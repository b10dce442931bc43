#pragma once

#include <CLI/CLI.hpp>

#include "lab/address.hpp"

namespace app {

/// Names a lab's nodes and keys.
struct LabOptions {
  std::vector<std::string> nodes;
  std::filesystem::path file;
  std::filesystem::path certificates;

  void add_to(CLI::App& command);
  bool given() const { return !nodes.empty() || !file.empty(); }
  /// Those of the command line and of the lab file as it is now. Throws language::InputError.
  lab::LabFile read() const;
};

}  // namespace app
