#include <fmt/core.h>

#include "common/text.hpp"
#include "language/gcode.hpp"
#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

const Rig& rig_of(const Call& call) {
  if (call.rig != nullptr) return *call.rig;
  throw Mistake(call.step.where, fmt::format("'{}' needs a rig, and none is named", call.step.name),
                "add 'rig: FILE' to the suite, or run with --rig FILE or --rig twin");
}

Action build_go_to(const Call& call) {
  const auto& name = call["position"];
  std::vector<std::string> known;
  for (const auto& [other, position] : rig_of(call).positions) {
    if (common::fold(other) == common::fold(name.text)) return Travel{position};
    known.push_back(other);
  }
  throw Mistake(name.where, fmt::format("the rig has no position '{}'", name.text), common::suggest(name.text, known));
}

Action build_gcode(const Call& call) {
  const auto* lines = call.find("lines");
  const auto* file = call.find("file");
  if ((lines == nullptr) == (file == nullptr)) throw Mistake(call.step.where, "'gcode' takes either lines or a file");
  GcodeReader reader(rig_of(call).gantry.safe_height);
  if (file != nullptr) {
    const auto source = read_source(as_path(*file), file->where);
    reader.read(source->text, {source, 1, 1}, true);
  } else {
    for (const auto* line : one_or_many(*lines)) reader.read(line->text, line->where, false);
  }
  return reader.finish(call.step.where);
}

Action build_power(const Call& call) {
  if (!call.terminal->power_channel) {
    throw Mistake(call.step.where, fmt::format("the supply of '{}' cannot be switched", call.terminal->name),
                  "give that terminal a 'power' channel in the rig file");
  }
  const auto& state = call["state"];
  const auto word = common::fold(state.text);
  const auto* off_for = call.find("off_for");
  if (word == "cycle") return Power{{false, true}, off_for != nullptr ? as_duration(*off_for) : 3};
  if (word == "on" || word == "off") return Power{{word == "on"}};
  throw Mistake(state.where, fmt::format("'{}' is not a power state", state.text),
                common::suggest(word, {"on", "off", "cycle"}));
}

}  // namespace

std::vector<StepKind> machine_steps() {
  return {
      {"go_to",
       "Move the tool to a position named in the rig file.",
       "go_to: front",
       {{"position", ParameterType::text, true}},
       false,
       build_go_to},
      {"gcode",
       "Move the tool by checked G-code, from lines or a file.",
       "gcode: [G0 X50 Y100 Z30, G1 X80 F2000]",
       {{"lines", ParameterType::texts}, {"file"}},
       false,
       build_gcode},
      {"power",
       "Switch the terminal's supply on or off, or cycle it.",
       "power: cycle",
       {{"state", ParameterType::text, true, {"on", "off", "cycle"}}, {"off_for", ParameterType::duration}},
       true,
       build_power},
  };
}

}  // namespace language
