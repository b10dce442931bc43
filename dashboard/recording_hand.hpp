#pragma once

#include "dashboard/recorder.hpp"

namespace dashboard {

/// Works a lane for the recorder until its mode changes: carries out each input through the steps of a run, watches the
/// display in between, and writes both down. With `hold_clock`, a virtual clock stands still while the person thinks.
execution::Task<execution::JobResult> record_on(execution::Lane& lane, Recorder& recorder, bool hold_clock,
                                                std::function<bool()> interrupted);

}  // namespace dashboard
