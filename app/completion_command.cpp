#include <fmt/core.h>

#include "app/commands.hpp"
#include "common/text.hpp"

namespace app {
namespace {

// zsh runs bash's script. It loads this file at the first Tab, which the last line answers.
constexpr auto zsh_frame = R"sh(#compdef orchestrator
autoload -U +X bashcompinit && bashcompinit
{}if [[ $funcstack[1] == _orchestrator ]]; then _bash_complete -o filenames -F _orchestrator; fi
)sh";

constexpr auto completion_script = R"sh(_orchestrator() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command=run words= files=-f
  local commands='{commands}'
  if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${{COMP_WORDS[1]}} "* ]]; then command=${{COMP_WORDS[1]}}; fi
  case "$command $previous $current" in
{cases}  esac
  if ((COMP_CWORD == 1)); then words+=" $commands --version"; fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
  if [[ -n $files ]]; then
    local IFS=$'\n'
    COMPREPLY+=($(compgen $files -- "$current"))
  fi
}}
complete -o filenames -F _orchestrator orchestrator
)sh";

std::string completion_case(const std::string& pattern, const OptionValue& value) {
  const auto is = [&](const char* type) { return value.name.find(type) != std::string::npos; };
  const bool path = is("FILE") || is("IMAGE") || is("DEV") || is("TEMPLATE") || is("MODEL");
  return fmt::format("    {}) words='{}' files={} ;;\n", pattern, common::join(value.choices, " "),
                     path ? "-f" : (is("DIR") ? "-d" : ""));
}

std::string completion_cases(const CLI::App& command) {
  std::string cases;
  OptionValue options;
  OptionValue operand;
  for (const auto* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    auto value = value_of(*option);
    if (option->get_positional()) operand = value;
    for (const auto& name : option->get_lnames()) {
      options.choices.push_back("--" + name);
      if (name == "rig") value.choices.emplace_back("twin");
      if (!value.name.empty()) cases += completion_case(fmt::format("'{} --{} '*", command.get_name(), name), value);
    }
  }
  return cases + completion_case(fmt::format("'{} '*' -'*", command.get_name()), options) +
         completion_case(fmt::format("'{} '*", command.get_name()), operand);
}

std::string completion(const CLI::App& program, const std::string& shell) {
  std::vector<std::string> names;
  std::string cases;
  for (const auto* command : program.get_subcommands({})) {
    names.push_back(command->get_name());
    cases += completion_cases(*command);
  }
  const auto script =
      fmt::format(completion_script, fmt::arg("commands", common::join(names, " ")), fmt::arg("cases", cases));
  return shell == "zsh" ? fmt::format(zsh_frame, script) : script;
}

}  // namespace

Command completion_command(CLI::App& program) {
  auto shell = std::make_shared<std::string>();
  auto* command = program.add_subcommand("completion", "Print the script with which a shell completes these commands");
  command->add_option("shell", *shell, "The shell")->required()->check(CLI::IsMember({"bash", "zsh"}));
  return {command, [&program, shell] {
            fmt::print("{}", completion(program, *shell));
            return ExitStatus::ok;
          }};
}

}  // namespace app
