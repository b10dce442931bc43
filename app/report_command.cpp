#include <fmt/core.h>

#include "app/commands.hpp"
#include "reports/journal.hpp"

namespace app {

Command report_command(CLI::App& program) {
  auto folder = std::make_shared<std::filesystem::path>();
  auto* command = program.add_subcommand("report", "Rebuild every report from a run's journal, after a kill too");
  command->add_option("folder", *folder, "The run's output folder")->type_name("DIR")->required();
  return {command, [folder] {
            bool simulated = false;
            try {
              simulated = reports::Journal::read(*folder).run().simulated;
            } catch (const reports::JournalError& error) {
              throw language::InputError(error.what());
            }
            reports::write_reports(*folder);
            fmt::print("Report{}: {}\n", simulated ? " of a simulated run" : "", (*folder / "report.html").string());
            return ExitStatus::ok;
          }};
}

}  // namespace app
