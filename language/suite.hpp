#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "language/rig.hpp"
#include "language/step.hpp"
#include "language/variables.hpp"

namespace language {

/// Where a case runs.
struct TerminalChoice {
  Location where;
  bool written = false;
  bool each = false;        // On every one that fits, rather than on any one.
  std::vector<Node> names;  // Empty for all.
  std::optional<Node> model;
};

struct Case {
  Location where;
  std::string name;
  std::string description;
  std::vector<std::string> tags;  // With the suite's.
  TerminalChoice terminals;
  std::shared_ptr<const TerminalModel> model;  // Replaces the terminal's own, for this case.
  std::shared_ptr<const Definitions> variables;
  std::vector<Node> examples;  // Maps of variables.
  bool critical = true;
  bool stop_on_failure = false;
  bool repeatable = false;
  std::optional<int> retries;
  Steps steps;
};

struct Suite {
  Location where;
  std::string name;
  std::optional<Node> rig;
  std::shared_ptr<Definitions> variables = std::make_shared<Definitions>();
  Definitions texts;  // Maps by language.
  Keywords keywords;  // Steps point into this.
  Steps setup;
  Steps teardown;
  Steps suite_setup;
  Steps suite_teardown;
  std::vector<Case> cases;
  std::vector<std::shared_ptr<const SourceFile>> files;  // Its own, and those it imports.
};

/// Loads suite files, the suites in folders, and those that they include, each once and in order.
std::vector<std::shared_ptr<const Suite>> load_suites(const std::vector<std::filesystem::path>& paths,
                                                      Diagnostics& diagnostics);

}  // namespace language
