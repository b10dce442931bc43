#include <fmt/core.h>

#include "app/rig_session.hpp"
#include "commissioning/import.hpp"
#include "commissioning/yaml_writer.hpp"
#include "common/text.hpp"

namespace app {
namespace {

struct ImportOptions {
  std::vector<std::filesystem::path> files;
  std::filesystem::path out = ".";
  bool force = false;
};

ExitStatus import_files(const ImportOptions& options) {
  const auto texts = commissioning::convert_old_files(options.files);
  const auto placed = [&](const std::filesystem::path& name) { return (options.out / name).lexically_normal(); };
  for (const auto& [name, text] : texts) {
    if (options.force || !exists(placed(name))) continue;
    throw language::InputError(
        fmt::format("{} exists; choose another --out, or replace it with --force", placed(name).string()));
  }
  for (const auto& [name, text] : texts) {
    commissioning::write_file(placed(name), text);
    fmt::print("Wrote {}\n", common::printable(placed(name).string()));
  }
  if (!texts.contains("rig.yaml")) return ExitStatus::ok;
  load_checked_rig(placed("rig.yaml"));
  fmt::print(
      "Name the gantry's port and the camera in it, put the tool at its old origin, and run 'orchestrator doctor'.\n");
  return ExitStatus::ok;
}

}  // namespace

Command import_command(CLI::App& program) {
  auto options = std::make_shared<ImportOptions>();
  auto* command = program.add_subcommand("import", "Convert location, layout and CncLibrary files to a rig and models");
  command->add_option("files", options->files, "A location file and its layout files, or CncLibrary JSON files")
      ->type_name("FILE")
      ->required();
  command->add_option("--out", options->out, "Where rig.yaml and models/ go; else here")->type_name("DIR");
  command->add_flag("--force", options->force, "Replace files that exist");
  return {command, [options] { return import_files(*options); }};
}

}  // namespace app
