#pragma once

#include <map>

#include "authoring/help.hpp"

namespace authoring {

enum class UnknownSteps { allowed, refused };

/// The JSON Schemas of suites, rigs, models and labs, by file name. Keys come from `outlines/`, and steps from their
/// declarations. An unknown step may be a keyword that was written since.
std::map<std::string, std::string> make_schemas(const std::vector<KeywordHelp>& keywords, UnknownSteps unknown);

}  // namespace authoring
