#include <fmt/core.h>

#include "app/commands.hpp"
#include "common/text.hpp"
#include "language/step_kind.hpp"

namespace app {

Command steps_command(CLI::App& program) {
  return {program.add_subcommand("steps", "List the built-in steps, each with an example"), [] {
            for (const auto& kind : language::step_kinds()) {
              std::vector<std::string> parameters;
              for (const auto& parameter : kind.parameters) parameters.push_back(parameter.name);
              fmt::print("{}{}\n    {}\n    - {}\n", kind.name,
                         parameters.empty() ? "" : " (" + common::join(parameters) + ")", kind.summary, kind.example);
            }
            return ExitStatus::ok;
          }};
}

}  // namespace app
