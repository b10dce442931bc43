#include <fmt/core.h>

#include "app/commands.hpp"
#include "authoring/help.hpp"
#include "common/regex.hpp"
#include "common/resources.hpp"

namespace app {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char symbol : text) {
    escaped += symbol == '\\' ? "\\e" : symbol == '-' ? "\\-" : symbol == '\'' ? "\\(aq" : std::string(1, symbol);
    if (symbol == '\n') escaped += "\\&";
  }
  return escaped;
}

std::string manual_section(const CLI::App& command) {
  std::string operands;
  std::string options;
  for (const auto* option : command.get_options()) {
    if (option == command.get_help_ptr() || option->get_group().empty()) continue;
    const auto value = value_of(*option);
    auto heading = option->get_positional() ? value.name : option->get_name(false, true) + " " + value.name;
    if (option->get_positional()) {
      if (option->get_items_expected_max() > 1) heading += "...";
      operands += option->get_required() ? " " + heading : " [" + heading + "]";
    }
    const auto usual = option->get_default_str().empty() ? "" : "; " + option->get_default_str() + " by default";
    options += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(heading), roff(option->get_description() + usual));
  }
  return fmt::format(".SS \"{}\"\n{}.\n{}", roff(command.get_name() + operands), roff(command.get_description()),
                     options);
}

std::string manual(const CLI::App& program) {
  std::string commands;
  for (const auto* command : program.get_subcommands({})) commands += manual_section(*command);
  const auto frame = language::read_source(common::resource_path("app/manual/orchestrator.1.in"));
  return fmt::format(fmt::runtime(frame->text), fmt::arg("version", ORCHESTRATOR_VERSION),
                     fmt::arg("commands", commands), fmt::arg("steps", roff(authoring::steps_help({}))));
}

}  // namespace

OptionValue value_of(const CLI::Option& option) {
  if (option.get_items_expected_max() == 0) return {};
  // CLI11 gives the type, and after a colon what its checks allow: "SERVER:{github,jenkins}".
  const auto type = option.get_type_name();
  static const common::Regex name(R"(\A(?:[^:\[]|\[.*?\]|:(?=PORT))*)");
  OptionValue value{name.search(type)->groups[0]};
  if (const auto open = type.find(":{"); open != std::string::npos) {
    const auto choices = type.substr(open + 2, type.find('}', open) - open - 2);
    value = {"{" + choices + "}", CLI::detail::split(choices, ',')};
  }
  return value;
}

Command manual_command(CLI::App& program) {
  return {program.add_subcommand("manual", "Print the manual page, for 'man -l -'"), [&program] {
            fmt::print("{}", manual(program));
            return ExitStatus::ok;
          }};
}

}  // namespace app
