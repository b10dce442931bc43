#include <fmt/core.h>

#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

const Feeder& feeder_of(const Call& call) {
  if (call.terminal->feeder) return *call.terminal->feeder;
  throw Mistake(call.step.where, fmt::format("the terminal '{}' has no feeder", call.terminal->name),
                "give it one in the rig file, or run the case on other 'terminals'");
}

Action build_card_action(const Call& call) {
  const auto& name = call.step.kind->name;
  const auto& actions = feeder_of(call).actions;
  if (const auto found = actions.find(name); found != actions.end()) return Feed{found->second};
  throw Mistake(call.step.where, fmt::format("the feeder of '{}' has no angles for {}", call.terminal->name, name),
                fmt::format("add '{}: [75, 30]' with its angles to that feeder in the rig file", name));
}

Action build_feeder(const Call& call) {
  feeder_of(call);
  return Feed{{as_integer(call["angle"], 0, 180)}};
}

}  // namespace

std::vector<StepKind> card_steps() {
  return {
      {"insert_card", "Push the card into the reader.", "insert_card", {}, true, build_card_action},
      {"remove_card", "Pull the card out.", "remove_card", {}, true, build_card_action},
      {"tap_card", "Hold the card to the contactless reader.", "tap_card", {}, true, build_card_action},
      {"swipe_card", "Draw the card through the stripe reader.", "swipe_card", {}, true, build_card_action},
      {"feeder",
       "Turn the feeder's servo to an angle.",
       "feeder: {angle: 70}",
       {{"angle", ParameterType::number, true}},
       true,
       build_feeder},
  };
}

}  // namespace language
