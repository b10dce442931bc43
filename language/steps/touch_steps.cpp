#include <fmt/core.h>

#include <algorithm>

#include "language/locator.hpp"
#include "language/steps/screen_steps.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr Seconds time_to_find_a_target = 10;

common::Vec2 as_fractions(const Node& node, double least) {
  const auto point = as_vec2(node);
  if (common::Area{{least, 1}, {least, 1}}.contains(point)) return point;
  throw Mistake(node.where, fmt::format("these are fractions, from {:g} to 1", least), "not pixels or millimetres");
}

std::vector<std::string> option_names(const Call& call) {
  std::vector<std::string> names;
  for (const auto& parameter : call.step.kind->parameters) names.push_back(parameter.name);
  return names;
}

void add_locator(const Call& call, const Node& node, const std::vector<std::string>& other_keys, Look& look) {
  const auto& locator = look.inquiry.locators.emplace_back(read_locator(node, other_keys));
  look.match = Look::Match::locator;
  look.pattern = locator.text.value_or(locator.image ? locator.image->name : "");
  look.secret = look.secret || call.variables.secrets().holds_secret(node.to_string());
}

Touch::Point read_point(const Call& call, const Node& node, const std::vector<std::string>& other_keys, Look& look) {
  Touch::Point point;
  const auto* at = node.find("at");
  if (at != nullptr) point.at = as_fractions(*at, 0);
  const auto is_option = [&](const Node::Entry& entry) {
    return std::ranges::count(other_keys, entry.key) > 0 && std::ranges::count(locator_keys(), entry.key) == 0;
  };
  if (at != nullptr && std::ranges::all_of(node.entries, is_option)) return point;
  point.locator = look.inquiry.locators.size();
  add_locator(call, node, other_keys, look);
  return point;
}

Touch untargeted_touch() {
  return {.look = {.timeout = time_to_find_a_target, .stays = true, .to_touch = true}};
}

Touch finish_touch(const Call& call, Touch touch) {
  require_touch_screen(call);
  if (touch.look.inquiry.empty()) return touch;
  require_outlined_display(call);
  read_wait_options(call, touch.look);
  return touch;
}

Action build_click(const Call& call) {
  auto touch = untargeted_touch();
  touch.from = read_point(call, call.arguments, option_names(call), touch.look);
  return finish_touch(call, std::move(touch));
}

Action build_drag(const Call& call) {
  const auto* to = call.find("to");
  const auto* by = call.find("by");
  if ((to == nullptr) == (by == nullptr)) {
    throw Mistake(call.step.where, "'drag' needs either 'to' or 'by'", "write it like {from: Volume, by: [0.3, 0]}");
  }
  auto touch = untargeted_touch();
  touch.from = read_point(call, call["from"], {"at"}, touch.look);
  if (to != nullptr) touch.to = read_point(call, *to, {"at"}, touch.look);
  if (by != nullptr) touch.by = as_fractions(*by, -1);
  return finish_touch(call, std::move(touch));
}

Look build_wait_for(const Call& call, Look::Goal goal) {
  Look look{.goal = goal};
  add_locator(call, call.arguments, option_names(call), look);
  read_wait_options(call, look);
  return look;
}

std::vector<Parameter> locator_and(const Parameter& option) {
  std::vector<Parameter> parameters{{"text"}, {"image"}, {"class"}};
  for (const auto side : screens::side_names) parameters.push_back({std::string(side), ParameterType::any});
  parameters.insert(parameters.end(),
                    {option, {"fail_on", ParameterType::texts}, {"timeout", ParameterType::duration}});
  return parameters;
}

}  // namespace

void require_touch_screen(const Call& call) {
  const auto& model = *call.terminal->model;
  if (model.touch) return;
  throw Mistake(call.step.where,
                fmt::format("the model {} of the terminal '{}' has no 'touch'", model.name, call.terminal->name),
                "calibrate its touch screen with 'orchestrator teach', or keep the case to others with 'terminals'");
}

void require_outlined_display(const Call& call) {
  require_camera(call);
  const auto& terminal = *call.terminal;
  if (terminal.camera ? terminal.camera->corners : terminal.model->corners) return;
  throw Mistake(
      call.step.where,
      fmt::format("to touch what the camera sees on '{}', the display's 'corners' must be known", terminal.name),
      "'orchestrator teach' finds them, or 'orchestrator doctor' for a fixed camera");
}

std::vector<StepKind> touch_steps() {
  const auto wait = locator_and({"stays", ParameterType::flag});
  return {
      {"click", "Find a text, an image or a class of element on a touch screen, and tap it.",
       "click: {text: OK, inside: {class: popup}}", locator_and({"at", ParameterType::any}), true, build_click},
      {"drag",
       "Slide the finger from one thing on a touch screen to another, or by a part of the display.",
       "drag: {from: {text: Volume, at: [0.1, 0.5]}, by: [0.4, 0]}",
       {{"from", ParameterType::any, true},
        {"to", ParameterType::any},
        {"by", ParameterType::any},
        {"fail_on", ParameterType::texts},
        {"timeout", ParameterType::duration}},
       true,
       build_drag},
      {"wait_appears", "Wait until what a locator names is on the screen.", "wait_appears: {class: popup}", wait, true,
       [](const Call& call) { return build_wait_for(call, Look::Goal::present); }},
      {"wait_disappears", "Wait until it is absent from a readable screen.", "wait_disappears: Choose a tip", wait,
       true, [](const Call& call) { return build_wait_for(call, Look::Goal::absent); }},
  };
}

}  // namespace language
