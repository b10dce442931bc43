#pragma once

#include <string>
#include <vector>

namespace app {

/// Returns the exit status.
int run_command_line(std::vector<std::string> arguments);

}  // namespace app
