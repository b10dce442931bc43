#include "language/file_kind.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace language {

FileKind kind_of(const Node& root) {
  const auto has = [&](std::string_view key) { return root.find(key) != nullptr; };
  if (has("cases") || has("include") || has("suite")) return FileKind::suite;
  if (has("gantry") && root.find("gantry")->find("frame") != nullptr) return FileKind::twin_bench;
  if (has("gantry") || has("devices") || has("terminals")) return FileKind::rig;
  if (has("solids")) return FileKind::twin_build;
  if (has("keys") || has("touch")) return FileKind::model;
  if (has("keywords") || has("variables") || has("texts") || has("controllers")) return FileKind::library;
  return FileKind::unknown;
}

std::vector<std::filesystem::path> yaml_files(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return {path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
    const auto extension = common::fold(entry->path().extension().string());
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (extension == ".yaml" || extension == ".yml") {
      files.push_back(entry->path().lexically_normal());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace language
