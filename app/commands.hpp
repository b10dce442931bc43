#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "execution/run_plan.hpp"

namespace app {

enum class ExitStatus { ok = 0, failed = 1, bad_input = 2, rig_error = 3, interrupted = 130 };

/// A subcommand, and what to do once its options are parsed. `run` throws language::InputError for bad input.
struct Command {
  CLI::App* options;
  std::function<ExitStatus()> run;
};

// One file each. command_line.cpp lists them.
Command run_command(CLI::App& program);
Command check_command(CLI::App& program);
Command report_command(CLI::App& program);
Command read_command(CLI::App& program);
Command find_command(CLI::App& program);
Command cards_command(CLI::App& program);
Command steps_command(CLI::App& program);
Command init_command(CLI::App& program);
Command schemas_command(CLI::App& program);
Command manual_command(CLI::App& program);
Command completion_command(CLI::App& program);
Command serial_test_command(CLI::App& program);
Command twin_command(CLI::App& program);
Command doctor_command(CLI::App& program);
Command teach_command(CLI::App& program);
Command import_command(CLI::App& program);
Command serve_command(CLI::App& program);
Command node_command(CLI::App& program);
Command certs_command(CLI::App& program);
Command status_command(CLI::App& program);
Command record_command(CLI::App& program);

/// The suites and the options that choose among their cases.
void add_selection_options(CLI::App& command, execution::Selection& selection);
/// The files whose keywords a command tells of.
void add_keyword_sources(CLI::App& command, std::vector<std::filesystem::path>& paths);

/// Prints the estimate for so many rounds, and with `list` each case that would run.
ExitStatus check_suites(const execution::Selection& selection, int64_t rounds, bool list);

/// What an option takes. A flag has no name.
struct OptionValue {
  std::string name;
  std::vector<std::string> choices;
};
OptionValue value_of(const CLI::Option& option);

}  // namespace app
