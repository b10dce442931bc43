#include "authoring/help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/text.hpp"
#include "language/file_kind.hpp"
#include "language/library.hpp"
#include "language/step_kind.hpp"

namespace authoring {
namespace {

std::string outline_of(const language::Steps& steps) {
  constexpr size_t most_named = 8;
  std::vector<std::string> names;
  for (const auto& step : steps) {
    if (names.empty() || names.back() != step.name) names.push_back(step.name);
  }
  const bool more = names.size() > most_named;
  if (more) names.resize(most_named);
  return fmt::format("Runs {}{}", common::join(names), more ? ", ..." : ".");
}

KeywordHelp help_for(const language::Keyword& keyword) {
  KeywordHelp help{keyword.name, std::string(common::trim(keyword.description)), keyword.name};
  if (help.summary.empty()) help.summary = outline_of(keyword.steps);
  help.file = keyword.where.file->path;
  std::vector<std::string> arguments;
  for (const auto& parameter : keyword.parameters) {
    help.parameters.push_back(parameter.name);
    if (!parameter.default_value) arguments.push_back(fmt::format("{0}: <{0}>", parameter.name));
  }
  if (!arguments.empty()) help.example += ": {" + common::join(arguments) + "}";
  return help;
}

std::string help_entry(const std::string& name, const std::vector<std::string>& parameters, const std::string& summary,
                       const std::string& example) {
  return fmt::format("{}{}\n    {}\n    - {}\n", name, parameters.empty() ? "" : " (" + common::join(parameters) + ")",
                     summary, example);
}

}  // namespace

std::vector<KeywordHelp> find_keywords(const std::vector<std::filesystem::path>& paths) {
  language::Diagnostics diagnostics;
  std::map<std::tuple<std::filesystem::path, int, int>, KeywordHelp> by_place;
  const auto add_file = [&](const std::filesystem::path& file) {
    const auto root = language::load_yaml(file, diagnostics);
    language::Suite library;
    language::read_library(root, library, diagnostics);
    for (const auto& [name, keyword] : library.keywords) {
      const auto& where = keyword.where;
      by_place.emplace(std::tuple(weakly_canonical(where.file->path), where.line, where.column), help_for(keyword));
    }
  };
  for (const auto& path : paths) {
    for (const auto& file : language::yaml_files(path)) diagnostics.attempt([&] { add_file(file); });
  }
  diagnostics.throw_if_any();
  std::vector<KeywordHelp> keywords;
  keywords.reserve(by_place.size());
  for (auto& found : by_place) keywords.push_back(std::move(found.second));
  return keywords;
}

std::string steps_help(const std::vector<KeywordHelp>& keywords) {
  std::string text = "# Built-in steps\n\n";
  for (const auto& kind : language::step_kinds()) {
    std::vector<std::string> parameters;
    for (const auto& parameter : kind.parameters) parameters.push_back(parameter.name);
    text += help_entry(kind.name, parameters, kind.summary, kind.example);
  }
  std::filesystem::path file;
  for (const auto& keyword : keywords) {
    if (std::exchange(file, keyword.file) != keyword.file) text += fmt::format("\n# Keywords of {}\n\n", file.string());
    text += help_entry(keyword.name, keyword.parameters, keyword.summary, keyword.example);
  }
  return common::printable(text);
}

}  // namespace authoring
