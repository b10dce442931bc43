#pragma once

#include "execution/job.hpp"
#include "execution/lane.hpp"

namespace execution {

/// Takes the card out and tries the model's recovery stages in turn until the idle screen shows.
/// Waits out faults of the rig for a few minutes. Any verdict but `passed` means that the terminal cannot be used.
Task<JobResult> recover(Lane& lane);

Task<JobResult> take_card_out(Lane& lane);

}  // namespace execution
