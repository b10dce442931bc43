#pragma once

#include <cstdint>
#include <filesystem>

#include "reports/journal.hpp"

namespace samples {

/// A made-up run of purchases on three terminals that share a gantry.
struct PurchaseRun {
  int cases = 24;
  uint64_t seed = 1;
  double trouble_share = 0.02;  // How many of the cases fail or meet a rig error.
  double drift_seconds = 0;     // How much slower the middle terminal's approval is by the end.
  size_t picture_bytes = 6000;
  reports::EvidenceLimits limits;
};

void write_journal(const std::filesystem::path& folder, const PurchaseRun& run);

/// A passed case of `steps` log steps, which uses no terminal.
reports::CaseRecord logging_case(int64_t id, int steps);

}  // namespace samples
