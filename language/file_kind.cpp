#include "language/file_kind.hpp"

#include "common/files.hpp"
#include "common/text.hpp"

namespace language {

FileKind kind_of(const Node& root) {
  const auto has = [&](std::string_view key) { return root.find(key) != nullptr; };
  if (has("cases") || has("include") || has("suite")) return FileKind::suite;
  if (has("gantry") && root.find("gantry")->find("frame") != nullptr) return FileKind::twin_bench;
  if (has("gantry") || has("devices") || has("terminals")) return FileKind::rig;
  if (has("solids")) return FileKind::twin_build;
  if (has("keys") || has("touch")) return FileKind::model;
  if (has("nodes")) return FileKind::lab;
  if (has("keywords") || has("variables") || has("texts") || has("controllers")) return FileKind::library;
  return FileKind::unknown;
}

std::vector<std::filesystem::path> yaml_files(const std::filesystem::path& path) {
  const auto all = common::files_under(path);
  if (!all) return {path};
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path file : *all) {
    const auto extension = common::fold(file.extension().string());
    if (extension == ".yaml" || extension == ".yml") files.push_back(file);
  }
  return files;
}

}  // namespace language
