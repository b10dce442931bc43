#include "control/study.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "control/system.hpp"

namespace control {
namespace {

nlohmann::json node_to_json(const Node& node) {
  if (!node.is_list() && !node.is_map()) return node.text;
  auto json = node.is_list() ? nlohmann::json::array() : nlohmann::json::object();
  for (const auto& item : node.items) json.push_back(node_to_json(item));
  for (const auto& entry : node.entries) json[entry.key] = node_to_json(entry.value);
  return json;
}

Node node_from_json(const nlohmann::json& json, int depth = 0) {
  constexpr int deepest = 8;
  if (depth > deepest) throw SimulationError("the study is nested too deeply");
  if (!json.is_structured()) return Node::scalar(json.get<std::string>());
  Node node{.kind = json.is_array() ? Node::Kind::list : Node::Kind::map};
  for (auto item = json.begin(); item != json.end(); ++item) {
    auto value = node_from_json(*item, depth + 1);
    node.is_list() ? node.items.push_back(std::move(value))
                   : node.entries.push_back({item.key(), {}, std::move(value)});
  }
  return node;
}

}  // namespace

std::optional<size_t> Study::find_result(std::string_view name) const {
  for (size_t i = 0; i < model->results.size(); ++i) {
    if (model->results[i].name == name) return i;
  }
  return std::nullopt;
}

Study read_study(const StudySource& source) {
  std::vector<std::string> names;
  for (const auto& kind : fault_model_kinds()) names.push_back(kind.name);
  const auto& kind = fault_model_kinds()[as_choice(source.model, "fault model", names)];
  if (source.controllers.size() != kind.controllers) {
    throw Mistake(
        source.model.where,
        fmt::format("the {} model takes {}", kind.name, kind.controllers == 1 ? "one controller" : "two controllers"),
        kind.controllers == 1 ? "" : "write 'controller: [first, second]'");
  }
  Study study{.model_name = kind.name};
  for (const auto& entry : source.controllers) study.controllers.push_back(read_controller(entry));
  study.model =
      kind.make({Settings(source.at, fmt::format("'at' of the {} model", kind.name), kind.keys), study.controllers});
  return study;
}

bool answers(const Study& study, const Batch& batch, const BatchResult& result) {
  const auto& controllers = study.controllers;
  const size_t traces = batch.wants_traces ? batch.points.size() * controllers.size() : 0;
  bool fits = result.scores.size() == batch.points.size() && result.traces.size() == traces;
  for (const auto& scores : result.scores) {
    fits = fits && scores.size() == study.model->results.size() &&
           std::none_of(scores.begin(), scores.end(), [](double score) { return std::isnan(score); });
  }
  for (size_t i = 0; i < result.traces.size(); ++i) {
    fits = fits && result.traces[i].size() == controllers[i % controllers.size()].timing.samples();
  }
  return fits;
}

std::string describe(const StudySource& source) {
  nlohmann::json json = {{"model", source.model.text}, {"at", node_to_json(source.at)}};
  for (const auto& [name, where, definition] : source.controllers) {
    auto written = node_to_json(definition);
    written.erase("description");
    if (const auto* fmu = definition.find("fmu")) written["fmu"] = absolute(language::as_path(*fmu)).string();
    json["controllers"].push_back(nlohmann::json::object({{"name", name}, {"definition", std::move(written)}}));
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

StudySource source_of(const std::string& description) try {
  const auto json = nlohmann::json::parse(description);
  StudySource source{{}, node_from_json(json.at("model")), node_from_json(json.at("at"))};
  for (const auto& each : json.at("controllers")) {
    source.controllers.push_back({each.at("name").get<std::string>(), {}, node_from_json(each.at("definition"))});
  }
  return source;
} catch (const nlohmann::json::exception& error) {
  throw SimulationError(fmt::format("the study cannot be read: {}", error.what()));
}

}  // namespace control
