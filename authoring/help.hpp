#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "language/step.hpp"

namespace authoring {

/// A keyword as a user is told of it.
struct KeywordHelp {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<std::string> parameters;
  std::filesystem::path file;
};

/// The keywords that these files, the files in these folders and their imports define, in the order of their files.
/// Throws language::InputError.
std::vector<KeywordHelp> find_keywords(const std::vector<std::filesystem::path>& paths);

/// Every built-in step and then each file's keywords, with parameters, a summary and an example.
std::string steps_help(const std::vector<KeywordHelp>& keywords);

}  // namespace authoring
