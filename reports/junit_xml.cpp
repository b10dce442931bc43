#include <fmt/core.h>

#include <string>

#include "common/text.hpp"
#include "reports/markup.hpp"
#include "reports/xml_report.hpp"

namespace reports {
namespace {

void open_junit_suite(XmlWriter& xml, const Overview& overview, const std::string& name, const Tally& tally) {
  xml.open("testsuite", {{"name", name},
                         {"tests", std::to_string(tally.listed())},
                         {"failures", std::to_string(tally.critical_failures())},
                         {"errors", std::to_string(tally.error)},
                         {"skipped", std::to_string(tally.skipped + tally.tolerated + tally.unfinished)},
                         {"time", xml_seconds(tally.seconds())},
                         {"timestamp", overview.run.started_unix_s ? xml_date(overview.run, tally.started()) : ""}});
  xml.open("properties");
  for (const auto& [key, value] : run_properties(overview)) xml.leaf("property", {{"name", key}, {"value", value}});
  xml.close();
  if (const auto notices = overview.notices(); !notices.empty())
    xml.leaf("system-out", {}, common::join(notices, "\n"));
}

void write_junit_outcome(XmlWriter& xml, const Overview& overview, const StoredCase& stored) {
  const auto message = outcome_message(overview, stored);
  const auto write = [&](std::string_view element, std::string_view type) {
    xml.leaf(element, {{"type", type}, {"message", std::string_view(message).substr(0, message.find('\n'))}}, message);
  };
  if (!stored.finished) {
    write("skipped", "not finished");
  } else if (stored.tolerated()) {
    write("skipped", "non-critical failure");  // A <failure> would fail the CI job.
  } else if (stored.verdict == Verdict::failed) {
    write("failure", "failed");
  } else if (stored.verdict == Verdict::error) {
    write("error", "rig error");
  } else if (stored.verdict == Verdict::skipped) {
    write("skipped", "skipped");
  }
}

void write_junit_case(XmlWriter& xml, const Overview& overview, const ListedCase& listed) {
  const auto& stored = listed.last;
  xml.open("testcase", {{"name", listed.name},
                        {"classname", stored.terminal.empty() ? stored.suite : stored.suite + "." + stored.terminal},
                        {"time", xml_seconds(stored.seconds)}});
  write_junit_outcome(xml, overview, stored);
  for (const auto& attempt : listed.earlier_attempts) {
    const bool error = attempt.verdict == Verdict::error;
    const auto* element =
        stored.flaky() ? (error ? "flakyError" : "flakyFailure") : (error ? "rerunError" : "rerunFailure");
    xml.leaf(element, {{"type", fmt::format("attempt {}", attempt.attempt)}, {"message", attempt.message}});
  }
  std::string details = overview.run.simulated ? "Simulated run.\n" : "";
  for (const auto& [name, value] : stored.measurements) details += fmt::format("{} = {}\n", name, value);
  if (!details.empty()) xml.leaf("system-out", {}, details);
  xml.close();
}

}  // namespace

void write_junit_xml(const ReportSource& source) {
  const auto& overview = source.overview;
  XmlWriter xml(source.folder / file_names::junit);
  xml.open("testsuites", {{"name", overview.title() + (overview.run.simulated ? " (simulated)" : "")},
                          {"tests", std::to_string(overview.total.listed())},
                          {"failures", std::to_string(overview.total.critical_failures())},
                          {"errors", std::to_string(overview.total.error)},
                          {"time", xml_seconds(overview.status.rig_seconds)}});
  // Only a suite can carry the run's properties.
  if (overview.suites.empty()) open_junit_suite(xml, overview, overview.title(), overview.total);
  walk_suites(source,
              {.begin = [&](const auto& name, const auto& tally) { open_junit_suite(xml, overview, name, tally); },
               .visit = [&](const ListedCase& listed) { write_junit_case(xml, overview, listed); },
               .end = [&](const Tally&) { xml.close(); }});
  xml.finish();
}

}  // namespace reports
