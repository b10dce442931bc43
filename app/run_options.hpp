#pragma once

#include "app/lab_options.hpp"
#include "app/site_options.hpp"
#include "execution/dispatcher.hpp"

namespace app {

struct RunOptions {
  execution::Selection selection;
  std::filesystem::path out;
  std::filesystem::path results = "results";  // Gets a dated folder if there is no `out`.
  bool list = false;
  bool resume = false;
  std::filesystem::path rerun_failed;
  std::optional<int64_t> repeat;
  std::string duration;
  std::string finish_by;
  std::optional<int64_t> most_failures;
  bool shuffle = false;
  int retries = 0;
  uint64_t seed = 1;
  int workers = 0;
  std::vector<std::string> faults;
  int64_t evidence_megabytes = 2000;
  std::string on_failure;
  std::string on_end;
  bool confirm_origin = false;
  bool watch = false;
  SiteOptions site;
  LabOptions lab;
  std::string node_wait = "30s";

  void add_to(CLI::App& command);
  common::Seconds patience_with_nodes() const;
  /// `start` is the rig time at which this run begins. Throws language::InputError.
  execution::RunLimits limits(common::Seconds start) const;
};

}  // namespace app
