#include <fmt/core.h>

#include "common/regex.hpp"
#include "language/locator.hpp"
#include "language/steps/screen_steps.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t longest_screen_text = 2000;

Look build_look(const Call& call, Look::Goal goal) {
  Look look{.goal = goal};
  int patterns = 0;
  for (const auto& [name, match] : {std::pair{"text", Look::Match::text}, std::pair{"line", Look::Match::line},
                                    std::pair{"regex", Look::Match::regex}}) {
    if (const auto* pattern = call.find(name)) {
      if (pattern->text.size() > longest_screen_text)
        throw Mistake(pattern->where, fmt::format("a screen's text has at most {} bytes", longest_screen_text));
      look.match = match;
      look.pattern = pattern->text;
      ++patterns;
    }
  }
  const auto* image = call.find("image");
  if (patterns + (image != nullptr ? 1 : 0) != 1) {
    throw Mistake(call.step.where, fmt::format("'{}' needs exactly one of text, line, regex and image", call.step.name),
                  "use one step for each thing on the screen");
  }
  if (image != nullptr) {
    look.match = Look::Match::locator;
    look.pattern = image->text;
    look.inquiry.locators.push_back({.image = read_image(*image)});
  }
  read_wait_options(call, look);
  return look;
}

Action build_read(const Call& call) {
  auto look = build_look(call, Look::Goal::present);
  look.into = as_texts(call["into"]);
  const auto captures = common::Regex(look.pattern).capture_count();
  if (!call.unknown && look.into.size() > std::max<size_t>(captures, 1)) {
    throw Mistake(call["into"].where,
                  fmt::format("{} variables, but the regex has {} groups", look.into.size(), captures));
  }
  return look;
}

std::vector<Parameter> with_wait_options(std::vector<Parameter> parameters) {
  parameters.insert(parameters.end(), {{"fail_on", ParameterType::texts},
                                       {"timeout", ParameterType::duration},
                                       {"region", ParameterType::region},
                                       {"stays", ParameterType::flag}});
  return parameters;
}

}  // namespace

void require_camera(const Call& call) {
  const auto& terminal = *call.terminal;
  const bool has_carriage_camera = call.rig->twin_bench || !call.rig->camera.source.empty();
  if (!terminal.camera && !(terminal.model->look_from && has_carriage_camera)) {
    throw Mistake(
        call.step.where, fmt::format("no camera sees the terminal '{}'", terminal.name),
        "the rig needs a 'camera' and the model a 'display' with 'look_from', or the terminal its own 'camera'");
  }
}

void read_wait_options(const Call& call, Look& look) {
  if (const auto* texts = call.find("fail_on")) look.fail_on = as_texts(*texts);
  if (const auto* timeout = call.find("timeout")) look.timeout = as_duration(*timeout);
  if (const auto* region = call.find("region")) look.region = as_region(*region);
  if (const auto* stays = call.find("stays")) look.stays = as_flag(*stays);
  require_camera(call);
}

std::vector<StepKind> screen_steps() {
  const auto see = with_wait_options({{"text"}, {"line"}, {"regex", ParameterType::regex}, {"image"}});
  const auto read = with_wait_options({{"regex", ParameterType::regex, true}, {"into", ParameterType::texts, true}});
  return {
      {"see", "Wait until the screen shows a text, a whole line, a regex or an image.",
       "see: {line: Approved, fail_on: [failed], timeout: 10s}", see, true,
       [](const Call& call) { return build_look(call, Look::Goal::present); }},
      {"not_see", "Wait until it is absent from a readable screen.", "not_see: Please wait", see, true,
       [](const Call& call) { return build_look(call, Look::Goal::absent); }},
      {"read", "Wait for a regex, and keep its groups in variables.", "read: {regex: '(\\d+,\\d\\d)', into: amount}",
       read, true, build_read},
  };
}

}  // namespace language
