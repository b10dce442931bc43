#pragma once

#include "app/watch.hpp"

namespace app {

/// Leads a run on the nodes that the options name. `watch` may be null.
ExitStatus run_on_nodes(RunOptions& options, Watch* watch);

}  // namespace app
