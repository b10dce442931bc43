#include <fmt/core.h>

#include "app/commands.hpp"
#include "authoring/help.hpp"

namespace app {

void add_keyword_sources(CLI::App& command, std::vector<std::filesystem::path>& paths) {
  if (std::filesystem::is_directory("scenarios")) paths = {"scenarios"};
  command.add_option("keywords", paths, "Suites, keyword files or folders of them; else scenarios/")
      ->type_name("FILE_OR_DIR");
}

Command steps_command(CLI::App& program) {
  auto paths = std::make_shared<std::vector<std::filesystem::path>>();
  auto* command = program.add_subcommand("steps", "List every step and keyword, each with an example");
  add_keyword_sources(*command, *paths);
  return {command, [paths] {
            fmt::print("{}", authoring::steps_help(authoring::find_keywords(*paths)));
            return ExitStatus::ok;
          }};
}

}  // namespace app
