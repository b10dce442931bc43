#pragma once

#include "language/yaml_document.hpp"

namespace language {

enum class FileKind { suite, library, rig, model, lab, twin_bench, twin_build, unknown };

/// Told by the keys at its top. A mistake in a file of an unknown kind is best reported as in a suite.
FileKind kind_of(const Node& root);

/// The YAML files in a folder and below it, in order and without hidden ones; or the path itself, if it is no folder.
std::vector<std::filesystem::path> yaml_files(const std::filesystem::path& path);

}  // namespace language
