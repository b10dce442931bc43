#include "app/run_results.hpp"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "app/tally.hpp"
#include "common/text.hpp"

namespace app {
namespace {

std::filesystem::path new_dated_folder(const std::filesystem::path& results) {
  const auto stem = fmt::format("{}/{:%Y-%m-%d_%H-%M-%S}", results.string(), fmt::localtime(std::time(nullptr)));
  std::filesystem::create_directories(results);
  std::filesystem::path folder = stem;
  for (int copy = 2; !std::filesystem::create_directory(folder); ++copy) folder = fmt::format("{}_{}", stem, copy);
  return folder;
}

std::string json_line(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

/// The console, and a notification for each case that does not pass.
class NotifyingConsole : public Console {
 public:
  NotifyingConsole(const RunOptions& options, const RunOutline& outline, const execution::RunLimits& limits,
                   int64_t finished, Seconds start)
      : Console(outline, limits, finished, start),
        options_(options),
        simulated_(outline.simulated),
        notifier_(options.on_failure) {}

  void case_finished(const reports::CaseRecord& record, Seconds now) override {
    Console::case_finished(record, now);
    const bool failed = record.verdict == reports::Verdict::failed;
    if (!failed && record.verdict != reports::Verdict::error) return;
    notifier_.notify(
        json_line({{"event", "failure"},
                   {"text", fmt::format("{}{}: {}", simulated_ ? "(simulated) " : "", record.name, record.message)},
                   {"simulated", simulated_},
                   {"suite", record.suite},
                   {"name", record.name},
                   {"terminal", record.terminal},
                   {"node", record.node},
                   {"verdict", failed ? "failed" : "error"},
                   {"message", record.message},
                   {"out", options_.out.string()}}));
  }

 private:
  const RunOptions& options_;
  bool simulated_;
  Notifier notifier_;
};

reports::EvidenceLimits evidence_limits(const RunOptions& options) {
  return {options.evidence_megabytes * 1'000'000};
}

}  // namespace

RunResults::RunResults(RunOptions& options) : options_(options) {
  // A run that was killed before it had a journal has done nothing, and simply begins.
  if (!options.resume || !std::filesystem::exists(options.out / "journal.sqlite")) return;
  try {
    journal_.emplace(reports::Journal::resume(options.out, evidence_limits(options)));
  } catch (const reports::JournalError& error) {
    throw language::InputError(error.what());
  }
}

void RunResults::create(reports::RunInfo info, const execution::RunPlan& plan) {
  std::set<std::pair<std::string, std::string>> listed;
  plan.for_each_selected([&](const execution::PlannedCase& planned) {
    const auto suite = plan.secrets.mask(planned.suite->name);
    if (listed.emplace(suite, planned.name).second) info.cases.push_back({suite, planned.name});
  });
  if (options_.out.empty()) options_.out = new_dated_folder(options_.results);
  try {
    journal_.emplace(reports::Journal::create(options_.out, info, evidence_limits(options_)));
  } catch (const reports::JournalError& error) {
    throw language::InputError(error.what());
  }
}

actors::RunObserver& RunResults::open_console(RunOutline outline, const execution::RunLimits& limits,
                                              int64_t finished) {
  console_ = std::make_unique<NotifyingConsole>(options_, outline, limits, finished, journal_->status().rig_seconds);
  return *console_;
}

ExitStatus RunResults::conclude(const actors::RunEnd& end) {
  const Tally tally(*journal_);
  const bool simulated = journal_->run().simulated;
  const auto summary =
      fmt::format("{} in {}{}", tally.to_string(), common::format_duration(journal_->status().rig_seconds),
                  simulated ? " of simulated rig time" : "");
  journal_.reset();
  console_->print(summary);
  auto status = end.interrupted && end.failure.empty() ? ExitStatus::interrupted : tally.exit_status();
  const auto complain = [&](const std::string& cause) {
    std::fputs(common::printable("orchestrator: " + cause + "\n").c_str(), stderr);
    if (status == ExitStatus::ok) status = ExitStatus::rig_error;
  };
  if (!end.failure.empty()) complain("the run was stopped: " + end.failure);
  if (end.interrupted)
    console_->print(
        fmt::format("Interrupted. To go on, give the same command with --out {} --resume", options_.out.string()));
  try {
    reports::write_reports(options_.out);
    console_->print("Report: " + (options_.out / "report.html").string());
  } catch (const std::exception& error) {
    complain(fmt::format("{}; the journal is whole, so 'orchestrator report {}' can write the reports later",
                         error.what(), options_.out.string()));
  }
  Notifier(options_.on_end)
      .notify(json_line({{"event", "end"},
                         {"text", summary},
                         {"simulated", simulated},
                         {"exit_status", static_cast<int>(status)},
                         {"passed", tally.count(reports::Verdict::passed)},
                         {"failed", tally.count(reports::Verdict::failed)},
                         {"error", tally.count(reports::Verdict::error)},
                         {"skipped", tally.count(reports::Verdict::skipped)},
                         {"out", options_.out.string()}}));
  return status;
}

}  // namespace app
