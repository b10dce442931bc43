#include <fmt/core.h>
#include <unistd.h>

#include "app/rig_session.hpp"
#include "commissioning/teacher.hpp"
#include "vision/screen_reader.hpp"

namespace app {
namespace {

struct TeachOptions : RigOptions {
  std::filesystem::path model;
  std::string terminal;
  std::string language;
};

ExitStatus teach_model(const TeachOptions& options) {
  auto lesson = commissioning::prepare_lesson(options.rig_file(), options.model, options.terminal);
  if (!options.language.empty()) lesson.draft.set_language(options.language);
  if (const auto& name = lesson.draft.language(); !vision::language_installed(name)) {
    throw language::InputError(fmt::format("the language '{}' is not installed; install tesseract-ocr-{}", name, name));
  }
  return work_on_rig(lesson.rig, options, [&](const auto& hardware, auto& loop, auto& gantry) {
    if (commissioning::teach(lesson, hardware, loop, gantry, STDIN_FILENO)) return ExitStatus::ok;
    throw language::InputError("the input ended with changes that were not written; end it with w");
  });
}

}  // namespace

Command teach_command(CLI::App& program) {
  auto options = std::make_shared<TeachOptions>();
  auto* command = program.add_subcommand("teach", "Jog to a terminal's keys and display, and write its model file");
  command->add_option("model", options->model, "The model file to write or correct")->type_name("FILE")->required();
  command->add_option("--terminal", options->terminal, "Which of the rig's terminals; else the first with this model")
      ->type_name("NAME");
  command->add_option("--language", options->language, "The display's language, such as eng, fin or swe")
      ->type_name("CODE");
  options->add_to(*command);
  return {command, [options] { return teach_model(*options); }};
}

}  // namespace app
