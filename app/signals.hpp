#pragma once

namespace app {

/// From now on Ctrl-C, SIGTERM and SIGHUP only set a flag, so that the command can leave the rig safe.
/// A closed pipe and a file-size limit become write errors.
void catch_signals();
bool interrupted();

}  // namespace app
