#include <catch2/catch.hpp>

#include "common/regex.hpp"
#include "language/file_kind.hpp"
#include "language/step_kind.hpp"
#include "tests/authoring/tools.hpp"

namespace {

using Json = nlohmann::json;
using Names = std::set<std::string>;

/// Puts an unknown key into each map that a schema closes. The reader's refusal lists the keys that it takes there.
/// Where those depend on the kind of thing, there is a least file for each kind.
class KeyComparison {
 public:
  KeyComparison(const Lab& lab, Json schema, Json least_files)
      : lab_(lab), schema_(std::move(schema)), least_files_(std::move(least_files)) {
    visit(schema_, Json::json_pointer());
  }

  int maps_compared = 0;

 private:
  void visit(const Json& part, const Json::json_pointer& at) {
    if (!part.is_object()) return;
    if (part.value("$ref", "") == "#/definitions/boxes") visit(schema_["definitions"]["boxes"], at);
    for (const char* branch : {"then", "else"}) visit(part.value(branch, Json()), at);
    visit(part.value("items", Json()), at / 0);
    visit(part.value("additionalProperties", Json()), at / "name");
    if (!part.contains("properties")) return;
    for (const auto& [key, below] : part["properties"].items()) visit(below, at / key);
    if (part["additionalProperties"] == false) compare(part["properties"], at);
  }

  void compare(const Json& properties, const Json::json_pointer& at) {
    Names in_schema;
    Names in_reader;
    for (auto file : least_files_) {
      for (const auto& [key, value] : properties.items()) {
        in_schema.insert(key);
        if (value.contains("const")) file[at / key] = value["const"];
      }
      file[at / "zzzzzzzzzzzzzzzz"] = 1;
      in_reader.merge(keys_offered_for(file));
    }
    INFO("authoring/outlines must have the keys that the reader takes at '" << at.to_string() << "'");
    CHECK(in_schema == in_reader);
    ++maps_compared;
  }

  Names keys_offered_for(const Json& file) const {
    const auto errors = support::run_program(lab_, {"check", lab_.write("probe.yaml", file.dump(1))}).errors;
    const auto advice = common::Regex(R"((?s)has no 'z+'.*?= choose from ([^\n]*))").search(errors);
    const std::string listed = advice ? advice->groups[1] : "";
    const common::Regex word(R"(\w+)");
    Names keys;
    for (auto key = word.search(listed); key; key = word.search(listed, key->end)) keys.insert(key->groups[0]);
    return keys;
  }

  const Lab& lab_;
  Json schema_;
  Json least_files_;
};

std::map<std::string, language::Node> shipped(const std::string& folder) {
  std::map<std::string, language::Node> files;
  for (const auto& file : language::yaml_files(support::source_path(folder))) {
    auto root = yaml_in(file);
    if (folder != "scenarios" || language::kind_of(root) != language::FileKind::rig) files[file] = std::move(root);
  }
  return files;
}

std::map<std::string, language::Node> suites_of(const Lab& lab, const Names& steps) {
  std::map<std::string, language::Node> files;
  for (const auto& step : steps) {
    files[step] = yaml_in(lab.write("step.yaml", "cases:\n- name: a\n  steps:\n  - " + step));
  }
  return files;
}

}  // namespace

TEST_CASE("each schema has exactly the keys that its reader takes") {
  const Lab lab;
  Json suites;
  for (const char* kind : {R"({"plant": {"num": 1, "den": [1, 1]}, "pid": {}})", R"({"fmu": "a.fmu"})",
                           R"({"device": "left-log"})", R"({"device": "left-log", "plant": {}})"}) {
    auto suite = R"({"rig": "twin", "cases": [{"name": "a", "steps": [{"drive": "name", "model": "step"}]}],
                     "controllers": {"name": {"timing": {"dt": 1, "phase": 9, "settle": 1}, "desired": [0, 1],
                                              "bands": {"smoothness": 1, "response": 1}}}})"_json;
    suite["controllers"]["name"].update(Json::parse(kind));
    suites.push_back(suite);
  }
  CHECK(KeyComparison(lab, schema_of(lab, "suite"), suites).maps_compared >= 10);
  CHECK(KeyComparison(lab, schema_of(lab, "rig"), R"([{"terminals": {}}])"_json).maps_compared >= 12);
  CHECK(KeyComparison(lab, schema_of(lab, "model"), R"([{"keys": {}}])"_json).maps_compared >= 7);
  CHECK(KeyComparison(lab, schema_of(lab, "lab"), R"([{"nodes": []}])"_json).maps_compared == 1);
}

TEST_CASE("the schemas accept every shipped file and every step's example") {
  const Lab lab;
  Names examples = {"see: Approved\n    timeout: 2s",
                    "wait: ${pause}",
                    "type: {secret: {env: CODE}}",
                    "PRESS: red",
                    "repeat: 2\n    steps: [Take_card back]",
                    "start purchase: [100, '1,00']"};
  for (const auto& kind : language::step_kinds()) examples.insert(kind.example);
  auto suites = shipped("scenarios");
  suites.merge(shipped("examples"));
  suites.merge(suites_of(lab, examples));
  CHECK(refused_by(lab, schema_of(lab, "suite", true), suites).empty());
  CHECK(refused_by(lab, schema_of(lab, "rig"), shipped("config/rigs")).empty());
  CHECK(refused_by(lab, schema_of(lab, "model"), shipped("config/models")).empty());
}

TEST_CASE("the suite's schema marks mistakes, and unknown steps only when strict") {
  const Lab lab;
  const Names mistakes = {"wait: 2", "see: {txet: a}", "see: {text: a, stays: maybe}", "see: a\n    timeout: 5",
                          "press:",  "insert_card: 3", "together: [{wait: soon}]"};
  auto all = mistakes;
  all.insert({"pres: green", "insert_crad"});
  CHECK(refused_by(lab, schema_of(lab, "suite"), suites_of(lab, all)) == mistakes);
  CHECK(refused_by(lab, schema_of(lab, "suite", true), suites_of(lab, all)) == all);
}
