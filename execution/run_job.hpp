#pragma once

#include "execution/job.hpp"
#include "execution/lane.hpp"

namespace execution {

/// Does the job and journals its result. Always gives the gantry back.
Task<JobResult> run_job(Station& station, const RunPlan& plan, LaneMemory& memory, Job job);

}  // namespace execution
