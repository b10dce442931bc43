#pragma once

#include "devices/command.hpp"

namespace devices::sdl {

/// For the steps whose names begin with `app_` or `hmi_`, and those for streams. Throws language::Mistake.
Command read_command(const language::DeviceStep& step);

/// Throws language::Mistake unless a message from Core could have this method.
void check_method(const Node& method);

}  // namespace devices::sdl
