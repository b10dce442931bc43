#pragma once

#include "language/suite.hpp"

namespace language {

/// Gives a suite the keywords, variables and texts of its own file and of all that it imports.
void read_library(const Node& suite_root, Suite& suite, Diagnostics& diagnostics);

/// Finds the mistakes in a file that is made to be imported.
void check_library(const Node& root, Diagnostics& diagnostics);

}  // namespace language
