#include <fmt/core.h>

#include "app/commands.hpp"
#include "authoring/schemas.hpp"
#include "commissioning/yaml_writer.hpp"

namespace app {
namespace {

struct SchemasOptions {
  std::vector<std::filesystem::path> keywords;
  std::filesystem::path out = "schemas";
  bool strict = false;
};

ExitStatus write_schemas(const SchemasOptions& options) {
  const auto unknown = options.strict ? authoring::UnknownSteps::refused : authoring::UnknownSteps::allowed;
  for (const auto& [name, text] : authoring::make_schemas(authoring::find_keywords(options.keywords), unknown)) {
    commissioning::write_file(options.out / name, text);
    fmt::print("wrote {}\n", (options.out / name).string());
  }
  return ExitStatus::ok;
}

}  // namespace

Command schemas_command(CLI::App& program) {
  auto options = std::make_shared<SchemasOptions>();
  auto* command =
      program.add_subcommand("schemas", "Write the JSON Schemas with which editors complete suites, rigs and models");
  add_keyword_sources(*command, options->keywords);
  command->add_option("--out", options->out, "Where they go; else schemas/")->type_name("DIR");
  command->add_flag("--strict", options->strict,
                    "Mark any step that is not known now, rather than take it as a keyword");
  return {command, [options] { return write_schemas(*options); }};
}

}  // namespace app
