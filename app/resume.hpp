#pragma once

#include "execution/dispatcher.hpp"
#include "reports/journal.hpp"

namespace app {

/// Describes all that decides which cases a run has and what they do. It gives away no secret. Nodes know
/// a run by its `run_id`.
std::string fingerprint(const execution::RunPlan& plan, const execution::RunLimits& limits,
                        const std::string& run_id = "");

/// Throws language::InputError with what has changed since the run began. Returns its id, if it has one.
std::string check_unchanged(const reports::Journal& journal, const execution::RunPlan& plan,
                            const execution::RunLimits& limits);

/// Refuses a changed run with the reason, gives an `error` to each case that was cut off with its outcome unknown,
/// and says what is left to do. Throws language::InputError.
execution::StartingState resume_run(reports::Journal& journal, const execution::RunPlan& plan,
                                    const execution::RunLimits& limits);

/// The keys of the cases that did not pass in an earlier run.
std::set<std::string> unsuccessful_keys(const std::filesystem::path& folder);

}  // namespace app
