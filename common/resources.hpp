#pragma once

#include <filesystem>

namespace common {

/// The build folder, or `lib/orchestrator` of an installation.
inline std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

/// A file that ships with the program, in `share/` beside it: `resource_path("config/rigs/twin.yaml")`.
inline std::filesystem::path resource_path(const std::filesystem::path& relative) {
  return program_folder() / "share" / relative;
}

}  // namespace common
