#include <fmt/core.h>

#include "app/commands.hpp"
#include "authoring/schemas.hpp"
#include "commissioning/yaml_writer.hpp"
#include "common/resources.hpp"
#include "common/text.hpp"

namespace app {
namespace {

struct InitOptions {
  std::filesystem::path folder = ".";
  std::string ci;
};

/// Writes a lab's files, and leaves alone any that is there.
class NewLab {
 public:
  explicit NewLab(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void write(const std::filesystem::path& name, const std::string& text) {
    std::error_code ignored;
    const auto file = (folder_ / name).lexically_normal();
    if (exists(symlink_status(file, ignored))) {
      ++kept_;
      return;
    }
    commissioning::write_file(file, text);
    ++written_;
  }

  void copy(const std::filesystem::path& resource, const std::filesystem::path& to) {
    constexpr uintmax_t largest_megabytes = 64;
    const auto from = common::resource_path(resource);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(from)) {
      if (!entry.is_regular_file()) continue;
      write(to / entry.path().lexically_relative(from), language::read_bytes(entry, largest_megabytes));
    }
  }

  std::string summary() const {
    return fmt::format("Wrote {} file{}{}.", written_, written_ == 1 ? "" : "s",
                       kept_ > 0 ? fmt::format(", and kept {} as they were", kept_) : "");
  }

 private:
  std::filesystem::path folder_;
  int written_ = 0;
  int kept_ = 0;
};

ExitStatus init_lab(const InitOptions& options) {
  NewLab lab(options.folder);
  for (const auto* folder : {"config", "scenarios", "examples"}) lab.copy(folder, folder);
  lab.copy("authoring/lab/any", "");
  if (!options.ci.empty()) lab.copy("authoring/lab/" + options.ci, "");
  lab.write(".gitignore", "/results/\n");
  const auto keywords = authoring::find_keywords({common::resource_path("scenarios")});
  for (const auto& [name, text] : authoring::make_schemas(keywords, authoring::UnknownSteps::allowed)) {
    lab.write("schemas/" + name, text);
  }
  const auto enter = options.folder == "." ? "" : fmt::format("  cd {}\n", common::printable(options.folder.string()));
  fmt::print("{} README.md says what they are. To try the lab on the simulated rig:\n{}  {}\n", lab.summary(), enter,
             "orchestrator scenarios/nightly.yaml");
  return ExitStatus::ok;
}

}  // namespace

Command init_command(CLI::App& program) {
  auto options = std::make_shared<InitOptions>();
  auto* command = program.add_subcommand("init", "Start a lab: suites, rigs, models and schemas. Replaces nothing");
  command->add_option("folder", options->folder, "Where; else here")->type_name("DIR");
  command->add_option("--ci", options->ci, "Add a nightly job for this CI server")
      ->type_name("SERVER")
      ->check(CLI::IsMember({"github", "jenkins"}));
  return {command, [options] { return init_lab(*options); }};
}

}  // namespace app
