#pragma once

#include <map>

#include "language/yaml_document.hpp"
#include "tests/end_to_end/lab.hpp"

/// Runs a bash script in the folder, with the built program on the PATH. Its errors are part of `output`.
support::Ended run_shell(const support::ScratchFolder& folder, const std::string& script);

language::Node yaml_in(const std::filesystem::path& file);

/// Asks an independent validator, python3-jsonschema. Gives the names of the YAML files that the schema refuses.
std::set<std::string> refused_by(const support::ScratchFolder& folder, const nlohmann::json& schema,
                                 const std::map<std::string, language::Node>& files);

/// The schema of "suite", "rig", "model" or "lab", as `orchestrator schemas` writes it in this lab.
nlohmann::json schema_of(const Lab& lab, const std::string& format, bool strict = false);
