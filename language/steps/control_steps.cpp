#include <fmt/core.h>

#include "common/text.hpp"
#include "language/steps/device_steps.hpp"
#include "language/yaml_reader.hpp"

// These steps only find their controllers here. control/read_order.cpp gives their arguments a meaning.
namespace language {
namespace {

constexpr std::string_view controller_prefix = "controllers.";  // A suite's controllers are among its variables.

Node controller_named(const Node& name, Variables& variables) {
  const auto variable = fmt::format("{}{}", controller_prefix, as_text(name));
  if (variables.has(variable)) return variables.expand(Node::scalar("${" + variable + "}", name.where));
  std::vector<std::string> known;
  for (const auto& each : variables.names()) {
    if (each.starts_with(controller_prefix)) known.push_back(each.substr(controller_prefix.size()));
  }
  throw Mistake(name.where, fmt::format("there is no controller '{}'", name.text),
                known.empty() ? "describe it under the suite's 'controllers'" : common::suggest(name.text, known));
}

const Device* device_of_controller(const Node& controller, const Call& call) {
  const auto* name = controller.find("device");
  if (name == nullptr) return nullptr;
  const auto& device = find_device(Node::scalar(as_text(*name), name->where), call);
  if (device.kind == Device::Kind::lines) return &device;
  throw Mistake(name->where, fmt::format("'{}' cannot be a controller", device.name), "it needs 'kind: lines'");
}

Action control_step(const Call& call) {
  ControlStep step{&call.step, call.step.kind->name == "search", call.arguments};
  for (const auto* name : one_or_many(call["controller"])) {
    step.controllers.push_back({name->text, name->where, controller_named(*name, call.variables)});
    step.devices.push_back(device_of_controller(step.controllers.back().value, call));
  }
  step.unknown = call.variables.take_used_unknown() || call.unknown;
  if (const auto* into = call.find("into")) step.into = {as_text(*into)};
  return step;
}

}  // namespace

std::vector<StepKind> control_steps() {
  using Type = ParameterType;
  const std::vector<Parameter> drive = {
      {"controller", Type::texts, true},
      {"model", Type::text, true, {"step", "disturbance", "comparison", "sine", "allowed_oscillation"}},
      {"at", Type::any},
      {"limits", Type::any},
      {"into"}};
  auto search = drive;
  search.insert(
      search.end(),
      {{"objective", Type::text, false, {"stability", "precision", "smoothness", "responsiveness", "steadiness"}},
       {"over", Type::any},
       {"budget", Type::number},
       {"time", Type::duration},
       {"stop_early", Type::flag},
       {"seed", Type::number},
       {"repeats", Type::number},
       {"method", Type::text, false, {"scout", "direct", "regions"}},
       {"regions", Type::number},
       {"points", Type::number},
       {"exploration", Type::text, false, {"adaptive", "random"}},
       {"refine", Type::any},
       {"rank_by", Type::text, false, {"worst", "mean"}},
       {"refine_with", Type::text, false, {"surrogate", "annealing", "local", "direct"}}});
  return {{"drive", "Run a controller once under a fault model, and measure how it does.",
           "drive: {controller: loop, model: step, at: {initial: 0, final: 1}, limits: {responsiveness: 1.5}}", drive,
           false, control_step},
          {"search", "Hunt for a controller's worst case under a fault model.",
           "search: {controller: loop, model: step, objective: smoothness, limits: {smoothness: 0.1}}", search, false,
           control_step}};
}

}  // namespace language
