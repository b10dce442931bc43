#include "app/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/commands.hpp"
#include "common/text.hpp"

namespace app {
namespace {

std::string usage_mistake(const CLI::App* program, const CLI::Error& error) {
  const auto* command = program->get_subcommands().empty() ? program : program->get_subcommands()[0];
  std::string advice;
  if (const auto unknown = command->remaining(); !unknown.empty() && unknown[0].starts_with("--")) {
    std::vector<std::string> known;
    for (const auto* option : command->get_options()) {
      if (!option->get_positional()) known.push_back(option->get_name());
    }
    advice = "; " + common::suggest(unknown[0].substr(0, unknown[0].find('=')), known);
  }
  return common::printable(fmt::format("{}{}\nSee 'orchestrator help{}'.\n", error.what(), advice,
                                       command == program ? "" : " " + command->get_name()));
}

}  // namespace

void add_selection_options(CLI::App& command, execution::Selection& selection) {
  const auto repeatable = [&](const char* name, std::vector<std::string>& values, const char* type, const char* help) {
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  command.add_option("suites", selection.paths, "Suite files, or folders of them")
      ->type_name("FILE_OR_DIR")
      ->required();
  command.add_option("--rig", selection.rig, "The rig file, or 'twin' for the simulated one")->type_name("FILE");
  repeatable("--include", selection.include_tags, "TAG", "Only cases with this tag");
  repeatable("--exclude", selection.exclude_tags, "TAG", "No cases with this tag");
  repeatable("--case", selection.case_globs, "GLOB", "Only cases with such a name");
  repeatable("--var", selection.variables, "NAME=VALUE", "Set a variable");
}

int run_command_line(std::vector<std::string> arguments) {
  CLI::App program(
      "Tests sealed devices from the outside. 'orchestrator SUITE...' is short for 'orchestrator run SUITE...'.",
      "orchestrator");
  program.set_version_flag("--version", "orchestrator " ORCHESTRATOR_VERSION);
  program.require_subcommand(1);
  program.failure_message(usage_mistake);
  std::vector<Command> commands;
  for (const auto declare : {
           init_command,        run_command,    check_command,      report_command, read_command,   find_command,
           cards_command,       steps_command,  schemas_command,    serve_command,  record_command, node_command,
           status_command,      certs_command,  twin_command,       doctor_command, teach_command,  import_command,
           serial_test_command, manual_command, completion_command,
       }) {
    commands.push_back(declare(program));
  }
  std::vector<std::string> names = {"-h", "--help", "--version"};
  for (const auto& command : commands) names.push_back(command.options->get_name());
  if (arguments.empty()) {
    fmt::print(stderr, "{}", program.help());
    return static_cast<int>(ExitStatus::bad_input);
  }
  if (arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  try {
    if (const auto first = arguments[0]; std::find(names.begin(), names.end(), first) == names.end()) {
      if (first.find_first_of("-./") == std::string::npos && !std::filesystem::exists(first)) {
        throw language::InputError(fmt::format("'{}' is neither a command nor a file; {}", first,
                                               common::suggest(first, {names.begin() + 3, names.end()})));
      }
      arguments.insert(arguments.begin(), "run");
    }
    std::reverse(arguments.begin(), arguments.end());  // As CLI11 wants them.
    program.parse(arguments);
    const auto chosen =
        std::find_if(commands.begin(), commands.end(), [](auto& command) { return command.options->parsed(); });
    return static_cast<int>(chosen->run());
  } catch (const CLI::ParseError& error) {
    return static_cast<int>(program.exit(error) == 0 ? ExitStatus::ok : ExitStatus::bad_input);
  } catch (const language::InputError& error) {
    fmt::print(stderr, "{}\n", common::printable(error.what()));
    return static_cast<int>(ExitStatus::bad_input);
  } catch (const std::exception& error) {
    fmt::print(stderr, "orchestrator: {}\n", common::printable(error.what()));
    return static_cast<int>(ExitStatus::rig_error);
  }
}

}  // namespace app
