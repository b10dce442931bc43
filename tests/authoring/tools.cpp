#include "tests/authoring/tools.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <catch2/catch.hpp>

#include "common/resources.hpp"
#include "devices/json.hpp"

support::Ended run_shell(const support::ScratchFolder& folder, const std::string& script) {
  const support::ScratchFolder own;
  const auto command =
      fmt::format("cd '{}' && PATH='{}':$PATH ORCHESTRATOR_STATE='{}' bash -e '{}' >'{}' 2>&1 </dev/null",
                  folder.path().string(), common::program_folder().string(), own.path().string(),
                  own.write("script", script).string(), (own / "output").string());
  const int status = std::system(command.c_str());
  const auto output = support::file_text(own / "output");
  UNSCOPED_INFO(output);
  return {WEXITSTATUS(status), output};
}

language::Node yaml_in(const std::filesystem::path& file) {
  language::Diagnostics diagnostics;
  auto root = language::load_yaml(file, diagnostics);
  diagnostics.throw_if_any();
  return root;
}

std::set<std::string> refused_by(const support::ScratchFolder& folder, const nlohmann::json& schema,
                                 const std::map<std::string, language::Node>& files) {
  if (files.empty()) return {};  // The validator would read its standard input.
  folder.write("schema.json", schema.dump());
  std::string command = "/usr/bin/python3 -W ignore -m jsonschema --output pretty schema.json";
  size_t number = 0;
  for (const auto& file : files) {
    command +=
        " -i " + folder.write(fmt::format("{}.json", ++number), devices::to_json(file.second)).filename().string();
  }
  const auto output = run_shell(folder, command).output;
  REQUIRE_THAT(output, Catch::Contains("(1.json)"));
  std::set<std::string> refused;
  number = 0;
  for (const auto& file : files) {
    if (output.find(fmt::format("[ValidationError]===({}.json)", ++number)) != std::string::npos)
      refused.insert(file.first);
  }
  return refused;
}

nlohmann::json schema_of(const Lab& lab, const std::string& format, bool strict) {
  REQUIRE(run_shell(lab, strict ? "orchestrator schemas --strict scenarios examples" : "orchestrator schemas").status ==
          0);
  return nlohmann::json::parse(support::file_text(lab / "schemas" / (format + ".schema.json")));
}
