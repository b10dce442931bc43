#pragma once

#include <filesystem>

namespace common {

/// A file that ships with the program, in `share/` beside it: `resource_path("config/rigs/twin.yaml")`.
inline std::filesystem::path resource_path(const std::filesystem::path& relative) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "share" / relative;
}

}  // namespace common
