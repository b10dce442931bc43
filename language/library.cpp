#include "language/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "common/files.hpp"
#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t deepest_import = 50;
constexpr size_t most_parameters = 100;
constexpr int deepest_keyword = 100;

void check_library_keys(const Node& root, Diagnostics& diagnostics) {
  Fields(root, "an imported file",
         {"version", "description", "import", "variables", "texts", "keywords", "controllers"}, diagnostics)
      .check_version();
}

class LibraryReader {
 public:
  LibraryReader(Suite& suite, Diagnostics& diagnostics) : suite_(suite), diagnostics_(diagnostics) {}

  void read(const Node& root) {
    read_file(root);
    for (auto& [name, keyword] : suite_.keywords) {
      const auto* steps = bodies_[name];
      if (steps != nullptr) keyword.steps = parse_steps(*steps, suite_.keywords, diagnostics_, &keyword);
    }
    for (auto& entry : suite_.keywords) link(entry.second);
  }

 private:
  // A file's own names come before its imports', and hide them.
  void read_file(const Node& root) {
    const auto path = common::file_identity(root.where.file->path);
    importing_.push_back(path);
    seen_.insert(path);
    suite_.files.push_back(root.where.file);
    section(root, "variables", [&](auto& entry) { suite_.variables->emplace(entry.key, entry.value); });
    section(root, "texts", [&](auto& entry) {
      for (const auto& language : as_entries(entry.value)) as_texts(language.value);
      suite_.texts.emplace(entry.key, entry.value);
    });
    section(root, "controllers",
            [&](auto& entry) { suite_.variables->emplace("controllers." + entry.key, entry.value); });
    section(root, "keywords", [&](auto& entry) { declare(entry); });
    if (const auto* imports = root.find("import")) {
      for (const auto* name : one_or_many(*imports)) diagnostics_.attempt([&] { import(*name); });
    }
    importing_.pop_back();
  }

  template <class Read>
  void section(const Node& root, std::string_view key, Read&& read) {
    const auto* node = root.find(key);
    if (node == nullptr || node->kind == Node::Kind::empty) return;
    diagnostics_.attempt([&] {
      for (const auto& entry : as_entries(*node)) diagnostics_.attempt([&] { read(entry); });
    });
  }

  void import(const Node& name) {
    const auto path = common::file_identity(as_path(name));
    if (is_importing(path))
      throw Mistake(name.where, fmt::format("'{}' imports this file in turn", name.text),
                    "move what they share to a third file");
    if (importing_.size() == deepest_import)
      throw Mistake(name.where, fmt::format("imports are nested more than {} deep", deepest_import));
    if (seen_.contains(path)) return;
    const auto& root = documents_.emplace_back(load_yaml(as_path(name), diagnostics_, name.where));
    if (root.find("cases") != nullptr)
      throw Mistake(name.where, fmt::format("'{}' is a suite", name.text), "use 'include' to run another suite");
    check_library_keys(root, diagnostics_);
    read_file(root);
  }

  bool is_importing(const std::filesystem::path& path) const {
    return std::find(importing_.begin(), importing_.end(), path) != importing_.end();
  }

  void declare(const Node::Entry& entry) {
    const auto name = step_name(entry.key);
    if (const auto other = suite_.keywords.find(name); other != suite_.keywords.end()) {
      const auto& first = other->second.where;
      if (first.file != entry.where.file && is_importing(common::file_identity(first.file->path))) return;
      throw Mistake(entry.where,
                    fmt::format("the keyword '{}' is also defined at {}", entry.key, first.file_and_line()),
                    "rename one of them");
    }
    auto& keyword = suite_.keywords[name] = {entry.where, entry.key};
    if (entry.value.is_list()) {
      bodies_[name] = &entry.value;
      return;
    }
    const Fields fields(entry.value, "a keyword", {"description", "parameters", "steps"}, diagnostics_);
    fields.optional("description", keyword.description, as_text);
    fields.required("steps", [&](const Node& steps) { bodies_[name] = &steps; });
    fields.optional("parameters", [&](const Node& list) {
      for (const auto* item : one_or_many(list)) {
        if (!item->is_map()) keyword.parameters.push_back({as_text(*item)});
        for (const auto& given : item->entries) keyword.parameters.push_back({given.key, given.value});
        if (keyword.parameters.size() > most_parameters)
          throw Mistake(item->where, fmt::format("a keyword has at most {} parameters", most_parameters));
      }
    });
  }

  // Refuses recursion, and finds whether the keyword needs a terminal. Returns how deep its calls go.
  int link(Keyword& keyword) {
    if (const auto known = depths_.find(&keyword); known != depths_.end()) return known->second;
    calling_.push_back(keyword.name);
    int depth = 1;
    const bool sound = diagnostics_.attempt([&] {
      for_each_step(keyword.steps, [&](const Step& step) {
        if (step.keyword == nullptr) return;
        const auto again = std::find(calling_.begin(), calling_.end(), step.keyword->name);
        if (again != calling_.end()) {
          throw Mistake(
              step.where,
              fmt::format("a keyword calls itself: {} -> {}", common::join({again, calling_.end()}, " -> "), step.name),
              "use 'repeat' for a loop");
        }
        if (calling_.size() < deepest_keyword)
          depth = std::max(depth, 1 + link(suite_.keywords.at(step_name(step.name))));
        if (calling_.size() >= deepest_keyword || depth > deepest_keyword) {
          throw Mistake(step.where, fmt::format("keywords are nested more than {} deep", deepest_keyword));
        }
      });
    });
    calling_.pop_back();
    if (!sound) keyword.steps.clear();
    keyword.needs_terminal = needs_terminal(keyword.steps);
    return depths_[&keyword] = sound ? depth : 1;
  }

  Suite& suite_;
  Diagnostics& diagnostics_;
  std::deque<Node> documents_;
  std::vector<std::filesystem::path> importing_;
  std::set<std::filesystem::path> seen_;
  std::map<std::string, const Node*> bodies_;
  std::map<const Keyword*, int> depths_;
  std::vector<std::string> calling_;
};

}  // namespace

void read_library(const Node& suite_root, Suite& suite, Diagnostics& diagnostics) {
  LibraryReader(suite, diagnostics).read(suite_root);
}

void check_library(const Node& root, Diagnostics& diagnostics) {
  Suite importer;
  check_library_keys(root, diagnostics);
  read_library(root, importer, diagnostics);
}

}  // namespace language
