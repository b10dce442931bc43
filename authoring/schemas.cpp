#include "authoring/schemas.hpp"

#include <fmt/core.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "common/resources.hpp"
#include "devices/json.hpp"
#include "language/step_kind.hpp"

namespace authoring {
namespace {

using Json = nlohmann::json;
using language::ParameterType;

Json reference(const std::string& name) {
  return {{"$ref", name}};
}

Json read_outline(const std::string& name) {
  language::Diagnostics diagnostics;
  const auto root = language::load_yaml(common::resource_path("authoring/outlines/" + name + ".yaml"), diagnostics);
  diagnostics.throw_if_any();
  return Json::parse(devices::to_json(root));
}

// Writes out the short forms that outlines/values.yaml describes.
void expand_outline(Json& schema) {
  if (!schema.is_object()) return;
  if (schema.contains("$ref")) schema["$ref"] = "#/definitions/" + schema["$ref"].get<std::string>();
  if (schema.contains("properties")) {
    schema.emplace("type", "object");
    schema.emplace("additionalProperties", false);
  }
  for (const auto& [keyword, value] : schema.items()) {
    if (keyword == "properties" || keyword == "definitions" || keyword == "dependencies" || value.is_array()) {
      for (auto& part : value) expand_outline(part);
    } else {
      expand_outline(value);
    }
  }
}

Json written_value(ParameterType type) {
  switch (type) {
    case ParameterType::text:
    case ParameterType::regex:
    case ParameterType::expression:
      return reference("text");
    case ParameterType::duration:
      return reference("duration");
    case ParameterType::number:
      return reference("number");
    case ParameterType::flag:
      return reference("flag");
    default:
      return Json::object();
  }
}

// A step's value may also be a variable, or come from a source such as {env: NAME}.
Json parameter_schema(const language::Parameter& parameter) {
  if (parameter.type == ParameterType::steps) return reference("steps");
  if (parameter.type == ParameterType::map) return {{"type", "object"}};
  Json schema = written_value(parameter.type);
  if (!schema.empty()) schema = {{"if", reference("indirect")}, {"else", schema}};
  if (parameter.type == ParameterType::region) schema = {{"anyOf", {reference("area"), reference("indirect")}}};
  if (parameter.type == ParameterType::flag) schema["examples"] = {true, false};
  if (!parameter.choices.empty()) schema["examples"] = parameter.choices;
  return schema;
}

Json parameters_by_name(const language::StepKind& kind) {
  auto properties = Json::object();
  for (const auto& parameter : kind.parameters) properties[parameter.name] = parameter_schema(parameter);
  return properties;
}

// Required parameters are left to `check`, since they may stand beside the step as well as inside it.
Json arguments_schema(const language::StepKind& kind) {
  if (kind.parameters.empty()) return {{"type", {"null", "object"}}, {"maxProperties", 0}};
  auto first = parameter_schema(kind.parameters[0]);
  if (kind.parameters[0].type == ParameterType::map) return first;
  Json schema = {{"type", {"object", "array", "string", "number", "boolean"}},
                 {"properties", parameters_by_name(kind)},
                 {"if", {{"type", {"object", "null"}}}},
                 {"else", first}};
  if (!kind.needs_argument()) schema["type"].push_back("null");
  if (first.contains("examples")) schema["examples"] = first["examples"];
  for (const char* source : {"env", "secret"}) schema["properties"].emplace(source, Json{{"doNotSuggest", true}});
  return schema;
}

// Names ignore letter case, and take a space and an underscore as the same.
std::string name_pattern(const std::string& name) {
  std::string pattern;
  for (const unsigned char symbol : name) {
    if (symbol == ' ' || symbol == '_') {
      pattern += "[ _]";
    } else if (std::isalpha(symbol) != 0) {
      pattern += fmt::format("[{:c}{:c}]", std::tolower(symbol), std::toupper(symbol));
    } else {
      pattern += std::string(std::strchr("^$\\.*+?()[]{}|", symbol) != nullptr ? "\\" : "") + static_cast<char>(symbol);
    }
  }
  return pattern;
}

class StepSchema {
 public:
  void add(const language::StepKind& kind) {
    add(kind.name, kind.summary, kind.example, arguments_schema(kind), parameters_by_name(kind));
    if (!kind.needs_argument()) standing_alone_.push_back(kind.name);
  }

  // It replaces a built-in step of its name.
  void add(const KeywordHelp& keyword) {
    auto parameters = Json::object();
    for (const auto& name : keyword.parameters) parameters[name] = Json::object();
    const Json arguments = {{"type", {"object", "array", "string", "number", "boolean", "null"}},
                            {"properties", parameters},
                            {"additionalProperties", true}};
    add(keyword.name, keyword.summary, keyword.example, arguments, parameters);
    if (keyword.example == keyword.name) standing_alone_.push_back(keyword.name);
  }

  Json finish(UnknownSteps unknown) {
    Json schema = {{"type", {"object", "string"}}, {"examples", standing_alone_},  {"minProperties", 1},
                   {"properties", calls_},         {"additionalProperties", true}, {"dependencies", beside_}};
    if (unknown == UnknownSteps::allowed) return schema;
    schema["pattern"] = fmt::format("^({})$", names_);
    schema["patternErrorMessage"] = "There is no such step or keyword. After adding one, run 'orchestrator schemas'.";
    schema["additionalProperties"] = false;
    for (const auto& name : parameters_) schema["properties"].emplace(name, Json{{"doNotSuggest", true}});
    schema["patternProperties"][schema["pattern"].get<std::string>()] = Json::object();
    return schema;
  }

 private:
  void add(const std::string& name, const std::string& summary, const std::string& example, Json arguments,
           const Json& parameters) {
    arguments["description"] = fmt::format("{}\n\n- {}", summary, example);
    calls_[name] = std::move(arguments);
    beside_[name] = {{"properties", parameters}, {"type", {"object", "string"}}, {"additionalProperties", true}};
    names_ += (names_.empty() ? "" : "|") + name_pattern(name);
    for (const auto& parameter : parameters.items()) parameters_.insert(parameter.key());
  }

  Json calls_;
  Json beside_;  // Parameters may also stand on the lines below a step.
  std::vector<std::string> standing_alone_;
  std::string names_;
  std::set<std::string> parameters_;
};

Json step_schema(const std::vector<KeywordHelp>& keywords, UnknownSteps unknown) {
  StepSchema step;
  for (const auto& kind : language::step_kinds()) step.add(kind);
  for (const auto& keyword : keywords) step.add(keyword);
  return step.finish(unknown);
}

}  // namespace

std::map<std::string, std::string> make_schemas(const std::vector<KeywordHelp>& keywords, UnknownSteps unknown) {
  std::map<std::string, std::string> files;
  for (const std::string format : {"suite", "rig", "model", "lab"}) {
    auto schema = read_outline(format);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["definitions"] = read_outline("values");
    auto& step_definition = schema["definitions"]["step"] = Json::object();
    if (format == "suite") step_definition = step_schema(keywords, unknown);
    if (format == "model") step_definition = step_schema({}, UnknownSteps::refused);
    expand_outline(schema);
    files[format + ".schema.json"] = schema.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
  }
  return files;
}

}  // namespace authoring
