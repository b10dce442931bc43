#include <fmt/core.h>

#include <array>

#include "app/rig_session.hpp"
#include "commissioning/doctor.hpp"
#include "common/text.hpp"
#include "vision/screen_reader.hpp"

namespace app {
namespace {

ExitStatus examine_rig(const RigOptions& options) {
  const auto rig = load_checked_rig(options.rig_file());
  for (const auto& terminal : rig.terminals) {
    if (vision::language_installed(terminal.language())) continue;
    throw language::InputError(fmt::format("{}: the language '{}' is not installed; install tesseract-ocr-{}",
                                           terminal.where.file_and_line(), terminal.language(), terminal.language()));
  }
  return work_on_rig(rig, options, [&](const auto& hardware, auto& loop, auto& gantry) {
    constexpr std::array labels{"ok", "warning", "PROBLEM"};
    std::array<int, labels.size()> counts{};
    fmt::print("Examining {}{}. The gantry will move.\n", common::printable(rig.name),
               rig.simulated ? " (simulated)" : "");
    std::fflush(stdout);
    commissioning::examine(rig, hardware, loop, gantry, [&](const commissioning::Finding& finding) {
      const auto level = static_cast<size_t>(finding.level);
      ++counts.at(level);
      fmt::print("{:<8} {}\n", labels.at(level), common::printable(finding.subject + ": " + finding.text));
      std::fflush(stdout);
    });
    const auto [passed, warnings, problems] = counts;
    fmt::print("{} ok, {} warning{}, {} problem{}.\n", passed, warnings, warnings == 1 ? "" : "s", problems,
               problems == 1 ? "" : "s");
    return problems == 0 ? ExitStatus::ok : ExitStatus::rig_error;
  });
}

}  // namespace

Command doctor_command(CLI::App& program) {
  auto options = std::make_shared<RigOptions>();
  auto* command =
      program.add_subcommand("doctor", "Check a rig's boards, settings, cameras and plates; presses nothing");
  options->add_to(*command);
  return {command, [options] { return examine_rig(*options); }};
}

}  // namespace app
