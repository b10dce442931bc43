#pragma once

#include "language/suite.hpp"

namespace language {

/// The rows of `examples: FILE` or `examples: {file, separator, encoding}`, as maps of variables. `source` needs its
/// name, variables and steps, since the header is known by the variables that they use. Throws a Mistake.
std::vector<Node> read_examples_file(const Node& examples, const Suite& suite, const Case& source,
                                     Diagnostics& diagnostics);

}  // namespace language
