#include <fmt/core.h>

#include <string>
#include <vector>

#include "common/text.hpp"
#include "reports/markup.hpp"
#include "reports/xml_report.hpp"

namespace reports {
namespace {

std::string_view robot_status(Verdict verdict) {
  if (went_wrong(verdict)) return "FAIL";
  return verdict == Verdict::passed ? "PASS" : "SKIP";
}

std::string_view robot_status(const Tally& tally) {
  if (tally.critical_failures() + tally.error > 0) return "FAIL";
  return tally.passed > 0 ? "PASS" : "SKIP";
}

/// Writes output.xml: a suite for the run, holding a suite for each of ours.
class RobotXml {
 public:
  explicit RobotXml(const ReportSource& source)
      : source_(source), overview_(source.overview), xml_(source.folder / file_names::robot) {}

  void write() {
    xml_.open("robot", {{"generator", "orchestrator"},
                        {"generated", date(overview_.status.rig_seconds)},
                        {"rpa", "false"},
                        {"schemaversion", "5"}});
    xml_.open("suite", {{"id", "s1"}, {"name", overview_.title()}});
    walk_suites(source_,
                {.begin = [&](const auto& name, const Tally&) { open_suite(name); },
                 .visit = [&](const ListedCase& listed) { write_test(listed); },
                 .end = [&](const Tally& tally) { close(robot_status(tally), tally.started(), tally.seconds()); }});
    xml_.leaf("doc", {}, common::join(overview_.notices(), "\n\n"));
    for (const auto& [name, value] : run_properties(overview_)) xml_.leaf("meta", {{"name", name}}, value);
    close(robot_status(overview_.total), 0, overview_.status.rig_seconds);
    write_statistics();
    write_errors();
    xml_.finish();
  }

 private:
  std::string date(Seconds time) const { return xml_date(overview_.run, time); }

  void close(std::string_view status, Seconds started, Seconds seconds, std::string_view message = {}) {
    // Robot Framework reads a message that begins with *HTML* as markup.
    xml_.leaf("status", {{"status", status}, {"start", date(started)}, {"elapsed", xml_seconds(seconds)}},
              (message.starts_with("*HTML*") ? "\\" : "") + std::string(message));
    xml_.close();
  }

  void write_message(std::string_view level, Seconds time, std::string_view text) {
    xml_.leaf("msg", {{"time", date(time)}, {"level", level}}, text);
  }

  void open_suite(const std::string& name) {
    suites_.push_back(name);
    tests_ = 0;
    xml_.open("suite", {{"id", fmt::format("s1-s{}", suites_.size())}, {"name", name}});
  }

  void write_test(const ListedCase& listed) {
    const auto& stored = listed.last;
    xml_.open("test", {{"id", fmt::format("s1-s{}-t{}", suites_.size(), ++tests_)}, {"name", listed.name}});
    for (const auto& attempt : listed.earlier_attempts) {
      write_message("WARN", attempt.started, fmt::format("Attempt {}: {}", attempt.attempt, attempt.message));
    }
    write_keywords(stored);
    for (const auto& [name, value] : stored.measurements) {
      write_message("INFO", stored.started + stored.seconds, fmt::format("{} = {}", name, value));
    }
    if (!stored.description.empty()) xml_.leaf("doc", {}, stored.description);
    for (const auto& tag : stored.tags) xml_.leaf("tag", {}, tag);
    if (!stored.terminal.empty()) xml_.leaf("tag", {}, "terminal:" + stored.terminal);
    if (!stored.critical) xml_.leaf("tag", {}, "robot:skip-on-failure");
    if (stored.flaky()) xml_.leaf("tag", {}, "flaky");
    const bool rig_error = stored.verdict == Verdict::error;
    if (rig_error) xml_.leaf("tag", {}, "rig-error");
    close(stored.tolerated() ? "SKIP" : robot_status(stored.verdict), stored.started, stored.seconds,
          (rig_error ? "Rig error: " : "") + outcome_message(overview_, stored));
  }

  void write_keywords(const StoredCase& stored) {
    constexpr size_t deepest = 200;  // XML parsers stop at 256 levels; deeper steps are listed side by side.
    std::vector<StoredStep> open;
    const auto close_keyword = [&] {
      const auto& step = open.back();
      close(step.verdict == Verdict::skipped ? "NOT RUN" : robot_status(step.verdict), step.started, step.seconds,
            went_wrong(step.verdict) ? step.message : "");
      open.pop_back();
    };
    source_.journal.for_each_step(stored, [&](const StoredStep& step) {
      while (!open.empty() && (open.back().depth >= step.depth || open.size() == deepest)) close_keyword();
      open_keyword(step);
      open.push_back(step);
    });
    while (!open.empty()) close_keyword();
  }

  void open_keyword(const StoredStep& step) {
    const auto* type = step.role == StepRecord::Role::setup ? "SETUP" : "TEARDOWN";
    xml_.open("kw", {{"name", step.name}, {"type", step.role == StepRecord::Role::step ? "" : type}});
    if (!step.arguments.empty()) xml_.leaf("arg", {}, step.arguments);
    for (const auto& frame : step.frames) {
      write_message("INFO", frame.exposed, "Read: " + frame.text);
      if (frame.file.empty()) continue;
      xml_.leaf("msg", {{"time", date(frame.exposed)}, {"level", "INFO"}, {"html", "true"}},
                fmt::format("<img src=\"{}\">", frame.file));
    }
    if (!step.message.empty() && step.nested == 0) {
      write_message(went_wrong(step.verdict) ? "FAIL" : "INFO", step.started + step.seconds, step.message);
    }
  }

  void write_stat(const Tally& tally, std::string_view label, std::string_view id = {}) {
    xml_.leaf("stat",
              {{"pass", std::to_string(tally.passed)},
               {"fail", std::to_string(tally.critical_failures() + tally.error)},
               {"skip", std::to_string(tally.skipped + tally.tolerated + tally.unfinished)},
               {"id", id}},
              label);
  }

  void write_statistics() {
    xml_.open("statistics");
    xml_.open("total");
    write_stat(overview_.total, "All Tests");
    xml_.close();
    xml_.open("tag");
    for (const auto& [tag, tally] : overview_.tags) write_stat(tally, tag);
    xml_.close();
    xml_.open("suite");
    write_stat(overview_.total, overview_.title(), "s1");
    for (size_t i = 0; i < suites_.size(); ++i) {
      write_stat(overview_.suites.at(suites_[i]), suites_[i], fmt::format("s1-s{}", i + 1));
    }
    xml_.close();
    xml_.close();
  }

  void write_errors() {
    xml_.open("errors");
    for (const auto& notice : overview_.notices()) write_message("WARN", 0, notice);
    source_.journal.for_each_event([&](const RigEvent& event) {
      if (event.kind == RigEvent::Kind::note) return;
      write_message(
          "WARN", event.time,
          fmt::format("{} ({}): {}", event.device.empty() ? "run" : event.device, name_of(event.kind), event.message));
    });
  }

  const ReportSource& source_;
  const Overview& overview_;
  XmlWriter xml_;
  std::vector<std::string> suites_;
  int64_t tests_ = 0;
};

}  // namespace

void write_robot_xml(const ReportSource& source) {
  RobotXml(source).write();
}

}  // namespace reports
