#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "app/connection.hpp"
#include "app/console.hpp"
#include "app/lab_state.hpp"
#include "app/notifier.hpp"
#include "app/resume.hpp"
#include "app/run_options.hpp"
#include "app/signals.hpp"
#include "app/tally.hpp"
#include "app/watch.hpp"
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
  NotifyingConsole(const RunOptions& options, const execution::RunPlan& plan, const execution::RunLimits& limits,
                   int64_t finished, Seconds start)
      : Console(plan, limits, finished, start),
        options_(options),
        simulated_(plan.rig && plan.rig->simulated),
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
                   {"verdict", failed ? "failed" : "error"},
                   {"message", record.message},
                   {"out", options_.out.string()}}));
  }

 private:
  const RunOptions& options_;
  bool simulated_;
  Notifier notifier_;
};

class Run {
 public:
  Run(RunOptions options, Watch* watch) : options_(std::move(options)), watch_(watch) {}

  ExitStatus perform() {
    if (!options_.rerun_failed.empty()) options_.selection.only_keys = unsuccessful_keys(options_.rerun_failed);
    if (options_.list) return check_suites(options_.selection, options_.repeat.value_or(1), true);
    catch_signals();
    try {
      prepare();
    } catch (const reports::JournalError& error) {
      throw language::InputError(error.what());
    }
    const auto earlier = journal_->status();
    const auto limits = options_.limits(earlier.rig_seconds);
    NotifyingConsole console(options_, *plan_, limits, static_cast<int64_t>(state_.finished.size()),
                             earlier.rig_seconds);
    const auto twin_counters = [&] {
      auto counters = connection_ ? connection_->twin_counters() : earlier.twin;
      for (const auto& [name, count] : earlier.twin) counters[name] += count;
      return counters;
    };
    actors::RunObserver& observer =
        watch_ != nullptr ? watch_->begin({*plan_, limits, state_.finished, earlier.rig_seconds, options_.out}, console)
                          : console;
    actors::RunSetup setup{*plan_,
                           &*journal_,
                           *ledger_,
                           observer,
                           limits,
                           std::move(state_),
                           earlier.rig_seconds,
                           connection_ ? connection_->transports() : actors::Transports{},
                           connection_ ? connection_->world() : std::nullopt,
                           twin_counters,
                           interrupted};
    if (watch_ != nullptr) watch_->attach(setup);
    const auto end = actors::run(setup);
    if (origin_ && (end.parked || !end.gantry_used)) origin_->at_origin();
    return conclude(end, console);
  }

 private:
  bool on_virtual_clock() const { return plan_->rig && plan_->rig->twin_bench; }

  void prepare() {
    plan_ = execution::make_plan(options_.selection);
    const auto limits = options_.limits(0);
    const auto takes_time = [](const execution::PlannedCase& planned) { return planned.profile.total_time > 0; };
    if (!limits.rounds && on_virtual_clock() && std::none_of(plan_->cases.begin(), plan_->cases.end(), takes_time)) {
      throw language::InputError("--for would never end: these cases take no time on the twin's clock; use --repeat");
    }
    if (plan_->rig) {
      connection_.emplace(*plan_->rig, options_.seed, options_.faults);
      origin_.emplace(*plan_->rig, options_.confirm_origin);
    }
    try {
      open_journal(limits);
      open_ledger();
    } catch (...) {
      if (origin_) origin_->at_origin();
      throw;
    }
  }

  void open_journal(const execution::RunLimits& limits) {
    const reports::EvidenceLimits evidence{options_.evidence_megabytes * 1'000'000};
    // A run that was killed before it had a journal has done nothing, and simply begins.
    if (options_.resume && std::filesystem::exists(options_.out / "journal.sqlite")) {
      journal_.emplace(reports::Journal::resume(options_.out, evidence));
      state_ = resume_run(*journal_, *plan_, limits);
      return;
    }
    reports::RunInfo info{.fingerprint = fingerprint(*plan_, limits)};
    if (on_virtual_clock() || options_.shuffle) info.seed = options_.seed;
    if (!on_virtual_clock()) info.started_unix_s = std::time(nullptr);
    if (plan_->rig) {
      info.rig = plan_->rig->name;
      info.simulated = plan_->rig->simulated;
      for (const auto& terminal : plan_->rig->terminals)
        info.terminals.push_back({terminal.name, terminal.model->name, terminal.software});
    }
    std::set<std::pair<std::string, std::string>> listed;
    for (const auto& planned : plan_->cases) {
      const auto suite = plan_->secrets.mask(planned.suite->name);
      if (listed.emplace(suite, planned.name).second) info.cases.push_back({suite, planned.name});
    }
    if (options_.out.empty()) options_.out = new_dated_folder(options_.results);
    journal_.emplace(reports::Journal::create(options_.out, info, evidence));
  }

  // The embedded twin's cards are new in every run. Any others keep their counts, and may have been left in.
  void open_ledger() {
    const bool lasting = plan_->rig && !on_virtual_clock();
    ledger_ =
        lasting ? std::make_unique<reports::CardLedger>(card_ledger_file()) : std::make_unique<reports::CardLedger>();
    for (int lane = 0; const auto* terminal = plan_->terminal_of(lane); ++lane) {
      if (terminal->card)
        state_.pin_attempts[lane] = ledger_->attempts(actors::ledger_name(*plan_->rig, *terminal->card));
    }
    state_.cards_may_be_in = lasting;
  }

  ExitStatus conclude(const actors::RunEnd& end, Console& console) {
    const Tally tally(*journal_);
    const bool simulated = plan_->rig && plan_->rig->simulated;
    const auto summary =
        fmt::format("{} in {}{}", tally.to_string(), common::format_duration(journal_->status().rig_seconds),
                    simulated ? " of simulated rig time" : "");
    journal_.reset();
    console.print(summary);
    auto status = end.interrupted && end.failure.empty() ? ExitStatus::interrupted : tally.exit_status();
    const auto complain = [&](const std::string& cause) {
      std::fputs(common::printable("orchestrator: " + cause + "\n").c_str(), stderr);
      if (status == ExitStatus::ok) status = ExitStatus::rig_error;
    };
    if (!end.failure.empty()) complain("the run was stopped: " + end.failure);
    if (end.interrupted)
      console.print(
          fmt::format("Interrupted. To go on, give the same command with --out {} --resume", options_.out.string()));
    try {
      reports::write_reports(options_.out);
      console.print("Report: " + (options_.out / "report.html").string());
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

  RunOptions options_;
  Watch* watch_;
  std::unique_ptr<const execution::RunPlan> plan_;
  std::optional<Connection> connection_;
  std::optional<OriginGuard> origin_;
  std::optional<reports::Journal> journal_;
  std::unique_ptr<reports::CardLedger> ledger_;
  execution::StartingState state_;
};

}  // namespace

ExitStatus perform_run(RunOptions options, Watch* watch) {
  return Run(std::move(options), watch).perform();
}

Command run_command(CLI::App& program) {
  auto options = std::make_shared<RunOptions>();
  auto* command = program.add_subcommand("run", "Run suites");
  options->add_to(*command);
  return {command,
          [options] { return options->watch ? perform_watched_run(*options) : perform_run(*options, nullptr); }};
}

}  // namespace app
