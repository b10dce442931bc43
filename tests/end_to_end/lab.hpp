#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

/// A finished run of the program, with its summary.json if it wrote one.
struct RunResult : support::Ended {
  std::filesystem::path out;
  nlohmann::json summary;

  /// In the order of the plan.
  std::vector<std::string> verdicts() const;
  std::string message(size_t index) const { return summary["cases"].at(index)["message"]; }
  int twin(const char* counter) const { return summary["twin"].at(counter); }
  /// Whether any file that it wrote, or anything that it printed, holds this text.
  bool leaks(const std::string& text) const;
};

/// A scratch folder with a copy of config/, scenarios/ and examples/, in which the program is run as a user would.
class Lab : public support::ScratchFolder {
 public:
  Lab();

  /// Adds an --out, unless the arguments have one.
  RunResult run(std::vector<std::string> arguments, const std::vector<std::string>& environment = {}) const;
  /// Runs this text as a suite on the built-in twin, or on a --rig among `options`. It imports the payment keywords.
  RunResult run_suite(const std::string& text, std::vector<std::string> options = {},
                      const std::vector<std::string>& environment = {}) const;
  /// Replaces the first `before` in a file, which must hold it.
  void edit(const std::filesystem::path& file, const std::string& before, const std::string& after) const;

 private:
  mutable int runs_ = 0;
};

/// How many seeds a campaign tries: `usual`, or ORCHESTRATOR_TRIALS for the long ones in docs/figures.md.
int trials(int usual);
