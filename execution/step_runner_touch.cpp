#include <fmt/core.h>

#include "execution/step_runner.hpp"
#include "execution/touch_evidence.hpp"
#include "execution/touch_phases.hpp"

// The part of StepRunner that works a touch screen.
namespace execution {
namespace {

std::string describe_gesture(const planning::Gesture& gesture) {
  const auto place = [](common::Vec2 at) { return fmt::format("[{:.2f}, {:.2f}]", at.x, at.y); };
  return gesture.to ? fmt::format("dragged from {} to {}", place(gesture.from), place(*gesture.to))
                    : "tapped at " + place(gesture.from);
}

std::string input_name(const TouchPhase& phase) {
  if (phase.secret) return "secret";
  if (phase.touch) return "touch " + phase.touch->look.pattern;
  return phase.keys.back()->name.size() == 1 ? "character" : phase.keys.back()->name;
}

}  // namespace

Task<> StepRunner::touch(Lookahead& coming, PinGuard pins_before) {
  const auto& action = coming.at(0)->action;
  const auto phases = touch_phases(*lane_.terminal, action);
  if (const auto* press = std::get_if<language::Press>(&action); press != nullptr && press->secret) {
    std::string& spelt = lane_.memory.typed_secrets.emplace_back();
    for (const auto* key : press->keys) spelt += key->name;
  }
  auto& record = records_.back();
  for (const auto& phase : phases) {
    Sighting sighting;
    try {
      if (phase.look) sighting = co_await find_on_screen(lane_, *phase.look, record);
      refuse_if_prompt_expired();
    } catch (const std::runtime_error&) {
      if (&phase == phases.data()) lane_.memory.pins = pins_before;  // Nothing was typed or confirmed.
      throw;
    }
    if (phase.secret) record.pictures.clear();
    if (phase.secret && phase.look && !phase.touch) hide_secret_pad(sighting);
    auto job = aimed_job(*lane_.terminal, phase, sighting.located);
    // A secret ends at the viewpoint, or the length of the next move would tell its last key.
    const bool can_look = lane_.terminal->camera || lane_.terminal->model->look_from;
    job.then_look = can_look && (phase.secret || (&phase == &phases.back() && lane_.rules.leads_to_watch(coming, 1)));
    const auto arrival = co_await lane_.gantry.move(job);
    lane_.prompt.input(arrival.first_press);
    note_input(input_name(phase), arrival.pressed);
    if (phase.touch && !phase.secret) record.message = describe_gesture(job.gestures[0]);
  }
  co_return {};
}

// With the pad's order, the time that the typing took would narrow down the secret. Some pads also light the last key.
void StepRunner::hide_secret_pad(const Sighting& pad) {
  const auto area = area_around(pad.located, pad.frame_size);
  lane_.memory.secret_pad = area;
  for (auto& record : records_) {
    for (auto& picture : record.pictures) {
      if (picture.exposed >= lane_.memory.last_input) hide_pad(picture, area);
    }
  }
}

}  // namespace execution
