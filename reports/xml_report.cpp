#include "reports/xml_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <map>

namespace reports {
namespace {

/// Both schemas want times that are finite and not negative.
int64_t whole_milliseconds(Seconds time) {
  constexpr Seconds longest = 1e10;
  return time > 0 ? std::llround(std::min(time, longest) * 1000) : 0;
}

}  // namespace

void walk_suites(const ReportSource& source, const SuiteVisitor& visitor) {
  const Tally* suite = nullptr;
  std::map<std::pair<std::string, std::string>, int> runs;
  std::vector<StoredCase> earlier;
  source.journal.for_each_case(JournalReader::Order::by_suite, [&](const StoredCase& stored) {
    if (!stands_for_case(stored)) {
      if (stored.finished) earlier.push_back(stored);
      return;
    }
    if (const auto* own = &source.overview.suites.at(stored.suite); own != suite) {
      if (suite != nullptr) visitor.end(*suite);
      suite = own;
      runs.clear();
      visitor.begin(stored.suite, *suite);
    }
    const int run = ++runs[{stored.name, stored.terminal}];
    visitor.visit({stored, earlier, run > 1 ? fmt::format("{} (run {})", stored.name, run) : stored.name});
    earlier.clear();
  });
  if (suite != nullptr) visitor.end(*suite);
}

std::vector<std::pair<std::string, std::string>> run_properties(const Overview& overview) {
  std::vector<std::pair<std::string, std::string>> properties = {
      {"simulated", overview.run.simulated ? "true" : "false"}, {"state", std::string(overview.state())}};
  if (!overview.run.rig.empty()) properties.emplace_back("rig", overview.run.rig);
  if (overview.run.seed) properties.emplace_back("seed", std::to_string(*overview.run.seed));
  return properties;
}

std::string outcome_message(const Overview& overview, const StoredCase& stored) {
  if (!stored.finished) return overview.unfinished_message(stored);
  return stored.tolerated() ? "Non-critical failure: " + stored.message : stored.message;
}

std::string xml_seconds(Seconds duration) {
  const auto milliseconds = whole_milliseconds(duration);
  return fmt::format("{}.{:03}", milliseconds / 1000, milliseconds % 1000);
}

std::string xml_date(const RunInfo& run, Seconds time) {
  constexpr int64_t year_2000_unix_s = 946'684'800;
  const auto milliseconds = whole_milliseconds(time);
  const std::time_t unix_s = run.started_unix_s.value_or(year_2000_unix_s) + milliseconds / 1000;
  std::tm date{};
  gmtime_r(&unix_s, &date);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}000", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday,
                     date.tm_hour, date.tm_min, date.tm_sec, milliseconds % 1000);
}

}  // namespace reports
