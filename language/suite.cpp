#include "language/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "common/files.hpp"
#include "common/text.hpp"
#include "language/examples_file.hpp"
#include "language/file_kind.hpp"
#include "language/library.hpp"
#include "language/step_count.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t deepest_include = 50;
constexpr size_t most_tags = 100;
constexpr size_t most_example_values = 1'000'000;

TerminalChoice as_terminal_choice(const Node& node, Diagnostics& diagnostics) {
  TerminalChoice choice{.where = node.where, .written = true};
  if (node.is_map()) {
    const Fields fields(node, "'terminals'", {"model", "any", "each"}, diagnostics);
    fields.optional("model", [&](const Node& name) { choice.model = Node::scalar(as_text(name), name.where); });
    fields.optional("each", choice.each, as_flag);
    fields.optional("any", [&](const Node& names) {
      for (const auto* name : one_or_many(names)) choice.names.push_back(Node::scalar(as_text(*name), name->where));
    });
    return choice;
  }
  const auto word = common::fold(node.text);
  choice.each = word != "any";
  if (word == "any" || word == "each") return choice;
  for (const auto* name : one_or_many(node)) choice.names.push_back(Node::scalar(as_text(*name), name->where));
  if (choice.names.empty()) throw Mistake(node.where, "the list of terminals is empty");
  return choice;
}

void add_tags(const Node& node, std::vector<std::string>& tags) {
  for (const auto& text : as_texts(node)) {
    // `tags: smoke, pin` is one text to YAML, but two tags to whoever wrote it.
    for (size_t at = 0; at < text.size();) {
      const auto end = std::min(text.find(',', at), text.size());
      const std::string tag(common::trim(std::string_view(text).substr(at, end - at)));
      if (!tag.empty() && std::find(tags.begin(), tags.end(), tag) == tags.end()) tags.push_back(tag);
      if (tags.size() > most_tags) throw Mistake(node.where, fmt::format("there are more than {} tags", most_tags));
      at = end + 1;
    }
  }
}

class SuiteLoader {
 public:
  explicit SuiteLoader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  std::vector<std::shared_ptr<const Suite>> take() { return std::move(suites_); }

  void load_path(const std::filesystem::path& path, const Location& named_at, const Suite* parent,
                 const std::vector<std::string>& tags) {
    const auto files = yaml_files(path);
    if (files == std::vector{path}) return load_file(path, named_at, parent, tags, true);
    for (const auto& file : files) diagnostics_.attempt([&] { load_file(file, named_at, parent, tags, false); });
  }

 private:
  void load_file(const std::filesystem::path& file, const Location& named_at, const Suite* parent,
                 std::vector<std::string> tags, bool named) {
    const auto path = common::file_identity(file);
    if (named && std::find(including_.begin(), including_.end(), path) != including_.end()) {
      throw Mistake(named_at, fmt::format("'{}' includes this file in turn", file.string()));
    }
    if (including_.size() == deepest_include)
      throw Mistake(named_at, fmt::format("includes are nested more than {} deep", deepest_include));
    if (!seen_.insert(path).second) return;
    auto root = load_yaml(file, diagnostics_, named_at);
    const auto kind = kind_of(root);
    if (kind != FileKind::suite && !named && (kind != FileKind::unknown || !root.is_map())) return;
    if (kind != FileKind::suite && kind != FileKind::unknown && kind != FileKind::library) {
      throw Mistake({root.where.file}, "this describes a rig, a terminal or a lab, and is not a suite",
                    "name a suite, and give a rig with --rig or a lab with --lab");
    }

    const Fields fields(root, "a suite",
                        {"version", "suite", "description", "rig", "import", "include", "tags", "variables", "texts",
                         "keywords", "setup", "teardown", "suite_setup", "suite_teardown", "controllers", "cases"},
                        diagnostics_);
    const auto suite = read_suite(root, fields, parent, tags);
    if (!suite->cases.empty()) suites_.push_back(suite);
    including_.push_back(path);
    fields.optional("include", [&](const Node& names) {
      for (const auto* name : one_or_many(names)) {
        diagnostics_.attempt([&] { load_path(as_path(*name), name->where, suite.get(), tags); });
      }
    });
    including_.pop_back();
  }

  std::shared_ptr<Suite> read_suite(Node& root, const Fields& fields, const Suite* parent,
                                    std::vector<std::string>& tags) {
    auto suite = std::make_shared<Suite>();
    suite->where = root.where;
    suite->name = root.where.file->path.stem();
    if (parent != nullptr) suite->rig = parent->rig;
    fields.check_version();
    fields.optional("suite", suite->name, as_text);
    fields.optional("rig", [&](const Node& name) { suite->rig = Node::scalar(as_text(name), name.where); });
    fields.optional("tags", [&](const Node& node) { add_tags(node, tags); });
    read_library(root, *suite, diagnostics_);
    step_counter_ = {};
    const auto as_steps = [&](const Node& list) { return read_steps(list, *suite); };
    fields.optional("setup", suite->setup, as_steps);
    fields.optional("teardown", suite->teardown, as_steps);
    fields.optional("suite_setup", suite->suite_setup, as_steps);
    fields.optional("suite_teardown", suite->suite_teardown, as_steps);
    const auto read_cases = [&](const Node& list) {
      std::unordered_map<std::string, int> lines;
      suite->cases.reserve(as_list(list).size());
      // Each case's YAML is freed once read, so that a large suite is never held twice.
      for (auto& node : root.find("cases")->items) {
        const auto& added = suite->cases.emplace_back(read_case(std::exchange(node, {}), *suite, tags));
        const auto [first, is_new] = lines.emplace(added.name, added.where.line);
        if (is_new || added.name.empty()) continue;
        diagnostics_.add(added.where, fmt::format("the case on line {} has the same name", first->second),
                         "reports and --rerun-failed tell cases apart by name");
      }
    };
    root.find("include") != nullptr ? fields.optional("cases", read_cases) : fields.required("cases", read_cases);
    return suite;
  }

  Case read_case(const Node& node, const Suite& suite, const std::vector<std::string>& tags) {
    Case added{.where = node.where, .tags = tags};
    const Fields fields(node, "a case",
                        {"name", "description", "tags", "terminals", "model", "variables", "examples", "critical",
                         "stop_on_failure", "repeatable", "retries", "steps"},
                        diagnostics_);
    fields.required("name", added.name, as_text);
    fields.optional("description", added.description, as_text);
    fields.optional("tags", [&](const Node& list) { add_tags(list, added.tags); });
    fields.optional("terminals",
                    [&](const Node& choice) { added.terminals = as_terminal_choice(choice, diagnostics_); });
    fields.optional("model",
                    [&](const Node& file) { added.model = load_model(as_path(file), diagnostics_, file.where); });
    fields.optional("critical", added.critical, as_flag);
    fields.optional("stop_on_failure", added.stop_on_failure, as_flag);
    fields.optional("repeatable", added.repeatable, as_flag);
    fields.optional("retries", [&](const Node& count) { added.retries = as_integer(count, 0, 100); });
    auto variables = std::make_shared<Definitions>();
    fields.optional("variables", [&](const Node& map) {
      for (const auto& entry : as_entries(map)) variables->emplace(entry.key, entry.value);
    });
    added.variables = variables;
    fields.required("steps", [&](const Node& list) {
      if (list.is_list() && list.items.empty()) throw Mistake(list.where, "a case without steps would pass untested");
      added.steps = read_steps(list, suite);
    });
    fields.optional("examples", [&](const Node& examples) { added.examples = read_examples(examples, suite, added); });
    return added;
  }

  Steps read_steps(const Node& list, const Suite& suite) {
    auto steps = parse_steps(list, suite.keywords, diagnostics_);
    if (step_counter_.least(steps) > most_steps_in_a_case) throw too_many_steps(list.where);
    return steps;
  }

  std::vector<Node> read_examples(const Node& examples, const Suite& suite, const Case& source) {
    const auto too_many = [&] { return example_values_ > most_example_values; };
    if (too_many()) return {};
    auto rows = examples.is_list() ? examples.items : read_examples_file(examples, suite, source, diagnostics_);
    if (rows.empty()) throw Mistake(examples.where, "there are no examples, so the case would never run");
    for (const auto& row : rows) example_values_ += as_entries(row).size();
    if (!too_many()) return rows;
    throw Mistake(examples.where, fmt::format("all examples together hold more than {} values", most_example_values));
  }

  Diagnostics& diagnostics_;
  std::vector<std::shared_ptr<const Suite>> suites_;
  std::vector<std::filesystem::path> including_;
  std::set<std::filesystem::path> seen_;
  size_t example_values_ = 0;
  StepCounter step_counter_;
};

}  // namespace

std::vector<std::shared_ptr<const Suite>> load_suites(const std::vector<std::filesystem::path>& paths,
                                                      Diagnostics& diagnostics) {
  SuiteLoader loader(diagnostics);
  try {
    for (const auto& path : paths) diagnostics.attempt([&] { loader.load_path(path, {}, nullptr, {}); });
  } catch (const std::filesystem::filesystem_error& error) {
    diagnostics.add({}, fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
  return loader.take();
}

}  // namespace language
