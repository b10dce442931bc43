#include "commissioning/lesson.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace commissioning {
namespace {

struct NamedModel {
  std::string terminal;
  std::filesystem::path file;
};

std::vector<NamedModel> models_named_in(const Node& rig) {
  std::vector<NamedModel> models;
  const auto* terminals = rig.find("terminals");
  if (terminals == nullptr) return models;
  for (const auto& entry : terminals->entries) {
    if (const auto* model = entry.value.find("model")) models.push_back({entry.key, language::as_path(*model)});
  }
  return models;
}

// A model without heights would hold the tool at the safe height everywhere. Here it does so only around its keys.
void turn_into_obstacles(language::Rig& rig) {
  constexpr double case_around_keys_mm = 15;
  for (const auto& terminal : rig.terminals) {
    if (!terminal.model->heights.empty()) continue;
    const auto keep_off = [&](common::Vec3 centre, double radius) {
      rig.obstacles.push_back({"the terminal " + terminal.name,
                               common::Area().grown(radius + case_around_keys_mm).moved(terminal.at + centre.xy()),
                               rig.gantry.safe_height - rig.gantry.clearance});
    };
    for (const auto& key : terminal.model->keys) keep_off(key.at, 0);
    if (const auto& touch = terminal.model->touch)
      keep_off(touch->point({0.5, 0.5}), (touch->top_right - touch->bottom_left).length() / 2);
  }
  std::erase_if(rig.terminals, [](const language::Terminal& terminal) { return terminal.model->heights.empty(); });
}

}  // namespace

Lesson prepare_lesson(const std::filesystem::path& rig_file, const std::filesystem::path& model_file,
                      std::string terminal) {
  language::Diagnostics diagnostics;
  language::Rig rig;
  std::vector<NamedModel> models;
  const bool read = diagnostics.attempt([&] {
    rig = language::load_rig(rig_file, diagnostics);
    models = models_named_in(language::load_yaml(rig_file, diagnostics));
  });
  // Each model that is still to be taught counts as one mistake.
  const size_t untaught = std::ranges::count_if(models, [](auto& model) { return !exists(model.file); });
  if (!read || diagnostics.count() != untaught) diagnostics.throw_if_any();
  if (!rig.gantry.travel_z.contains(rig.gantry.safe_height)) {
    throw language::InputError(rig_file.string() + ": the gantry's 'safe_height' is outside its travel in Z");
  }

  std::vector<std::string> names;
  for (const auto& model : models) {
    names.push_back(model.terminal);
    if (terminal.empty() && weakly_canonical(absolute(model.file)) == weakly_canonical(absolute(model_file)))
      terminal = model.terminal;
  }
  if (!terminal.empty() && std::ranges::count(names, terminal) == 0) {
    throw language::InputError(
        fmt::format("the rig has no terminal '{}'; {}", terminal, common::suggest(terminal, names)));
  }
  const auto* placed = rig.find_terminal(terminal);
  if (exists(model_file) && placed == nullptr) {
    throw language::InputError(
        fmt::format("{} exists, but the rig does not say where it stands; add a terminal with this model "
                    "and a rough 'at', or choose another file name",
                    model_file.string()));
  }
  auto draft = exists(model_file) ? ModelDraft(model_file, placed->at) : ModelDraft(model_file.stem());
  std::erase_if(rig.terminals, [&](const language::Terminal& other) { return other.name == terminal; });
  turn_into_obstacles(rig);
  return {model_file, terminal, std::move(draft), std::move(rig)};
}

}  // namespace commissioning
