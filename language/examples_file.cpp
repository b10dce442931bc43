#include "language/examples_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/encoding.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"
#include "language/csv.hpp"
#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

void add_variables_in(const Node& node, bool expression, std::set<std::string>& names) {
  static const common::Regex reference(R"(\$\{\s*([^}.]*[^}.\s]))");
  static const common::Regex bare_name(R"((\b[^\W\d]\w*))");
  const auto& pattern = expression ? bare_name : reference;
  for (auto match = pattern.search(node.text); match; match = pattern.search(node.text, match->end)) {
    names.insert(match->groups[1]);
  }
  for (const auto& item : node.items) add_variables_in(item, expression, names);
  for (const auto& entry : node.entries) add_variables_in(entry.value, expression || entry.key == "eval", names);
}

std::set<std::string> variables_used(const Suite& suite, const Case& source) {
  std::set<std::string> names;
  const auto add_step = [&](const Step& step) {
    add_variables_in(step.arguments, false, names);
    if (step.kind == nullptr) return;
    for (const auto& parameter : step.kind->parameters) {
      const auto* value = step.arguments.find(parameter.name);
      if (value != nullptr && parameter.type == ParameterType::expression) add_variables_in(*value, true, names);
      if (value == nullptr && parameter.name == "device") names.insert("device");
    }
  };
  add_variables_in(Node::scalar(source.name), false, names);
  for (const auto* steps : {&source.steps, &suite.setup, &suite.teardown}) for_each_step(*steps, add_step);
  for (const auto& keyword : suite.keywords) for_each_step(keyword.second.steps, add_step);
  for (const auto* variables : {source.variables.get(), &std::as_const(*suite.variables)}) {
    for (const auto& variable : *variables) add_variables_in(variable.second, false, names);
  }
  return names;
}

char as_separator(const Node& node) {
  if (node.text == "tab") return '\t';
  if (node.text.size() == 1 && node.text.find_first_of("\"\r\n ") == std::string::npos) return node.text[0];
  throw Mistake(node.where, "a separator is one character, or 'tab'", "write it in quotes: \",\"");
}

std::shared_ptr<const SourceFile> read_table(const Node& name, const Node* encoding) {
  constexpr uintmax_t largest_table_megabytes = 16;
  const auto bytes = read_bytes(as_path(name), largest_table_megabytes, name.where);
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw Mistake(name.where, fmt::format("'{}' is a workbook", name.text), "save its sheet as 'CSV UTF-8'");
  const auto encoding_name = encoding != nullptr ? as_text(*encoding) : "UTF-8";
  const auto decoded = common::to_utf8(bytes, encoding_name);
  if (!decoded) {
    throw Mistake(encoding->where, fmt::format("the encoding '{}' is not known", encoding_name),
                  "'iconv --list' shows those that are");
  }
  auto table = std::make_shared<SourceFile>(SourceFile{as_path(name), decoded->text});
  if (decoded->complete) return table;
  const auto line = static_cast<int>(std::ranges::count(table->text, '\n')) + 1;
  throw Mistake({table, line, 1}, fmt::format("this text is not {}", encoding_name),
                fmt::format("save it as 'CSV UTF-8', or write 'examples: {{file: {}, encoding: windows-1252}}'; "
                            "Excel's 'Unicode Text' is utf-16",
                            name.text));
}

}  // namespace

std::vector<Node> read_examples_file(const Node& examples, const Suite& suite, const Case& source,
                                     Diagnostics& diagnostics) {
  std::optional<char> separator;
  const Node* name = &examples;
  if (examples.is_map()) {
    const Fields fields(examples, "a file of examples", {"file", "separator", "encoding"}, diagnostics);
    fields.optional("separator", separator, as_separator);
    name = fields.find("file");
  }
  if (name == nullptr) {
    throw Mistake(examples.where, "examples are a list of rows, or a CSV file", "begin each row with '- '");
  }
  auto rows = read_csv(read_table(*name, examples.find("encoding")), variables_used(suite, source), separator);
  for (auto& row : rows) {
    for (auto& cell : row.entries) cell.value.text = literal_text(std::move(cell.value.text));
  }
  return rows;
}

}  // namespace language
