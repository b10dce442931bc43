#pragma once

#include <functional>

#include "execution/job.hpp"
#include "execution/lane.hpp"

namespace execution {

/// Works a lane in place of a case's steps, as a person does while recording. Nothing is journalled.
using Operator = std::function<Task<JobResult>(Lane&)>;

/// Does the job and journals its result. Always gives the gantry back.
Task<JobResult> run_job(Station& station, const RunPlan& plan, LaneMemory& memory, Job job, Operator operate = {});

}  // namespace execution
