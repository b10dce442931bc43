#include "tests/end_to_end/lab.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

std::vector<std::string> RunResult::verdicts() const {
  std::vector<std::string> all;
  for (const auto& row : summary["cases"]) all.push_back(row["verdict"]);
  return all;
}

bool RunResult::leaks(const std::string& text) const {
  const std::filesystem::recursive_directory_iterator files(out);
  return (output + errors).find(text) != std::string::npos || std::any_of(begin(files), end(files), [&](auto& file) {
           return file.is_regular_file() && support::file_text(file).find(text) != std::string::npos;
         });
}

Lab::Lab() {
  for (const auto* folder : {"config", "scenarios", "examples"}) {
    std::filesystem::copy(support::source_path(folder), path() / folder, std::filesystem::copy_options::recursive);
  }
}

RunResult Lab::run(std::vector<std::string> arguments, const std::vector<std::string>& environment) const {
  if (std::find(arguments.begin(), arguments.end(), "--out") == arguments.end()) {
    arguments.insert(arguments.end(), {"--out", "run-" + std::to_string(++runs_)});
  }
  RunResult result{support::run_program(*this, arguments, environment),
                   path() / *(std::find(arguments.begin(), arguments.end(), "--out") + 1)};
  UNSCOPED_INFO(result.output << result.errors);
  if (exists(result.out / "summary.json"))
    result.summary = nlohmann::json::parse(support::file_text(result.out / "summary.json"));
  return result;
}

RunResult Lab::run_suite(const std::string& text, std::vector<std::string> options,
                         const std::vector<std::string>& environment) const {
  write("suite.yaml", "rig: twin\nimport: scenarios/keywords/payment.yaml\n" + text);
  options.insert(options.begin(), "suite.yaml");
  return run(options, environment);
}

void Lab::edit(const std::filesystem::path& file, const std::string& before, const std::string& after) const {
  auto text = support::file_text(path() / file);
  const auto at = text.find(before);
  REQUIRE(at != std::string::npos);
  write(file, text.replace(at, before.size(), after));
}

int trials(int usual) {
  const char* asked = std::getenv("ORCHESTRATOR_TRIALS");
  return asked != nullptr ? std::stoi(asked) : usual;
}
