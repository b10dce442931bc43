#pragma once

#include "execution/run_plan.hpp"
#include "tests/support/files.hpp"

/// The plan for a suite's text on the reference rig.
inline std::unique_ptr<const execution::RunPlan> plan_of(const std::string& suite) {
  const support::ScratchFolder folder;
  return execution::make_plan(
      {{folder.write("suite.yaml", suite)}, support::source_path("config/rigs/reference.yaml")});
}
