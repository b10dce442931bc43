#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/outputs.hpp"

// What junit.xml and output.xml have in common.
namespace reports {

/// A case as the XML files list it.
struct ListedCase {
  const StoredCase& last;
  const std::vector<StoredCase>& earlier_attempts;
  std::string name;  // A repeat on the same terminal is numbered, because CI servers merge tests of one name.
};

struct SuiteVisitor {
  std::function<void(const std::string& name, const Tally& tally)> begin;
  std::function<void(const ListedCase&)> visit;
  std::function<void(const Tally& tally)> end;
};

void walk_suites(const ReportSource& source, const SuiteVisitor& visitor);

/// Names and values that describe the run.
std::vector<std::pair<std::string, std::string>> run_properties(const Overview& overview);

/// A case's message, after what kind of outcome it is where the format has no word for that.
std::string outcome_message(const Overview& overview, const StoredCase& stored);

/// Seconds to the millisecond.
std::string xml_seconds(Seconds duration);
/// A moment of rig time in UTC. A run on the virtual clock has no date, and begins on 2000-01-01.
std::string xml_date(const RunInfo& run, Seconds time);

}  // namespace reports
