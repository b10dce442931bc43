// The fence of a block says what is done with it:
//   yaml          a schema accepts it, as a whole file or a part; a whole suite also passes on the twin
//   yaml sketch   the same, but it is not run, since it needs what only a real lab has
//   KIND NAME.EXT it is saved under that name, for the blocks below it on its page
//   sh tried      it is run, and succeeds
//   sh            its orchestrator commands have the options that they are given
#include <catch2/catch.hpp>

#include "common/regex.hpp"
#include "tests/authoring/tools.hpp"

namespace {

struct Block {
  std::string kind;
  std::string note;
  std::string text;
};

std::vector<std::vector<std::string>> all_matches(const std::string& pattern, const std::string& text) {
  std::vector<std::vector<std::string>> all;
  const common::Regex regex(pattern);
  for (auto match = regex.search(text); match; match = regex.search(text, match->end)) all.push_back(match->groups);
  return all;
}

std::vector<std::filesystem::path> pages() {
  std::set<std::filesystem::path> all = {support::source_path("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(support::source_path("docs"))) {
    if (entry.path().extension() == ".md") all.insert(entry);
  }
  return {all.begin(), all.end()};
}

std::vector<Block> blocks_of(const std::filesystem::path& page) {
  std::vector<Block> blocks;
  for (const auto& groups : all_matches(R"((?s)^```(\w+) ?([^\n]*)\n(.*?)^```$)", support::file_text(page))) {
    blocks.push_back({groups[1], groups[2], groups[3]});
  }
  return blocks;
}

void drop_required_keys(nlohmann::json& schema) {
  if (schema.is_object() && schema.value("required", nlohmann::json()).is_array()) schema.erase("required");
  if (!schema.is_structured()) return;
  for (const auto& [key, part] : schema.items()) {
    if (key != "if") drop_required_keys(part);
  }
}

std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const unsigned char symbol : heading) {
    if (std::isalnum(symbol) != 0 || symbol == '-' || symbol == '_') anchor += static_cast<char>(std::tolower(symbol));
    if (symbol == ' ') anchor += '-';
  }
  return anchor;
}

}  // namespace

TEST_CASE("the docs' suites and tried commands pass") {
  int tried = 0;
  for (const auto& page : pages()) {
    const Lab lab;
    for (const auto& [kind, note, text] : blocks_of(page)) {
      CAPTURE(page, text);
      if (note.find('.') != std::string::npos) lab.write(note, text);
      const bool suite = kind == "yaml" && note.empty() && common::Regex("^cases:").search(text);
      if (suite) CHECK(lab.run({lab.write("example.yaml", text)}).status == 0);
      if (note == "tried") CHECK(run_shell(lab, text).status == 0);
      tried += suite || note == "tried" ? 1 : 0;
    }
  }
  CHECK(tried >= 10);
}

TEST_CASE("a schema accepts each piece of YAML in the docs") {
  const Lab lab;
  std::map<std::string, language::Node> refused;
  for (const auto& page : pages()) {
    for (const auto& [kind, note, text] : blocks_of(page)) {
      const bool twin_bench = text.find("grbl:") != std::string::npos;
      if (kind != "yaml" || twin_bench) continue;
      refused[text] = yaml_in(lab.write("piece.yaml", (text.starts_with("- ") ? "setup:\n" : "") + text));
    }
  }
  REQUIRE(refused.size() > 10);
  for (const char* format : {"suite", "rig", "model", "lab"}) {
    auto schema = schema_of(lab, format);
    drop_required_keys(schema);
    const auto names = refused_by(lab, schema, refused);
    std::erase_if(refused, [&](const auto& piece) { return !names.contains(piece.first); });
  }
  for (const auto& piece : refused) FAIL_CHECK("no schema accepts:\n" << piece.first);
}

TEST_CASE("the docs' commands have the options that they are given") {
  const support::ScratchFolder folder;
  std::map<std::string, std::string> helps;
  for (const auto& page : pages()) {
    const auto text = support::file_text(page);
    for (const auto& line : all_matches(R"((?:\borchestrator|\./dev run) (?:([a-z-]+)(?= ))?([^\n`#|]*))", text)) {
      for (const auto& option : all_matches(R"( (--[a-z-]+))", line[2])) {
        const auto command = line[1].empty() ? "run" : line[1];
        if (!helps.contains(command)) helps[command] = support::run_program(folder, {command, "--help"}).output;
        CAPTURE(page, line[0]);
        CHECK(common::Regex(option[1] + "\\s").search(helps[command]));
      }
    }
  }
  CHECK(helps.size() > 5);
}

TEST_CASE("the docs' links lead somewhere, and the README has one to each page") {
  const auto readme = support::file_text(support::source_path("README.md"));
  for (const auto& page : pages()) {
    CAPTURE(page);
    if (page.filename() != "README.md") CHECK(readme.find("(docs/" + page.filename().string()) != std::string::npos);
    for (const auto& link : all_matches(R"(\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\))", support::file_text(page))) {
      CAPTURE(link[0]);
      const auto target = link[1].empty() ? page : page.parent_path() / link[1];
      CHECK(exists(target));
      if (link[2].empty() || !exists(target)) continue;
      const auto headings = all_matches("^#+ (.*)", support::file_text(target));
      CHECK(std::ranges::any_of(headings, [&](auto& heading) { return anchor_of(heading[1]) == link[2]; }));
    }
  }
}
