#pragma once

#include "execution/run_plan.hpp"
#include "lab/roster.hpp"

// What is decided before anything moves. `catalogue` is the plan that the suites give with no rig.
namespace lab {

/// Whether to stop waiting for nodes, `waited` after the first call. Throws if the run cannot begin:
/// language::InputError if what the user gave is at fault, else std::runtime_error.
bool ready_to_begin(const Roster& roster, Seconds waited);

/// Throws language::InputError for each case that is wrong on a terminal that it is meant for, and, if every node has
/// answered, for each that fits none.
void check_offers(const Roster& roster, const execution::RunPlan& catalogue);

/// The mistakes that keep this node from running the cases meant for each of its terminals, or empty.
std::string required_mistakes(const Offer& offer);

/// A computer without a rig takes only the cases that no node does, and those that spread their work from it.
void trim_local_offer(Roster& roster, const execution::RunPlan& catalogue);

/// The cases of one round, as offered so far.
int64_t count_round(const Roster& roster);
/// Rig time for one round.
Seconds estimate_round(const Roster& roster);

}  // namespace lab
