#include "app/run_options.hpp"

#include <fmt/core.h>

#include <ctime>

#include "language/yaml_reader.hpp"

namespace app {
namespace {

common::Seconds duration_option(const std::string& name, const std::string& text) {
  try {
    return language::as_duration(language::Node::scalar(text));
  } catch (const language::Mistake& mistake) {
    throw language::InputError(fmt::format("{}: {}; {}", name, mistake.what(), mistake.advice));
  }
}

// Until the clock next shows this local time.
common::Seconds time_until(const std::string& clock_time) {
  const auto now = std::time(nullptr);
  std::tm then{};
  localtime_r(&now, &then);
  const char* rest = strptime(clock_time.c_str(), "%H:%M", &then);
  if (rest == nullptr || *rest != '\0')
    throw language::InputError("--finish-by takes a time of day such as 06:30, or a duration such as 8h");
  then.tm_sec = 0;
  then.tm_isdst = -1;
  if (auto today = then; std::mktime(&today) <= now) ++then.tm_mday;
  return std::difftime(std::mktime(&then), now);
}

}  // namespace

void RunOptions::add_to(CLI::App& command) {
  add_selection_options(command, selection);
  command.add_flag("--list", list, "List what would run, and run nothing");
  auto* folder =
      command.add_option("--out", out, "Where results go; else a new dated folder under results/")->type_name("DIR");
  command.add_flag("--resume", resume, "Go on with the run in --out")->needs(folder);
  command.add_option("--rerun-failed", rerun_failed, "Only the cases that did not pass in that run")->type_name("DIR");
  command.add_option("--repeat", repeat, "Run this many rounds")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000'000).description(""));
  command.add_option("--for", duration, "Start round after round for this long, such as 8h")->type_name("TIME");
  command.add_option("--finish-by", finish_by, "Start no case that would end after this, such as 06:30")
      ->type_name("TIME");
  command.add_option("--max-failures", most_failures, "Start no case after this many failures and errors")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000'000).description(""));
  command.add_flag("--shuffle", shuffle, "Run each round of a suite in an order drawn from --seed");
  command.add_option("--retries", retries, "Run a failed case again; a later pass is flaky")
      ->type_name("N")
      ->check(CLI::Range(0, 100).description(""));
  command.add_option("--seed", seed, "For the twin and --shuffle")->type_name("N")->capture_default_str();
  command.add_option("--workers", workers, "Simulate controllers on this many threads; else one for each core")
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""));
  command.add_option("--fault", faults, "Make the twin fail, or 'chaos'")
      ->type_name("KIND[:TERMINAL]@TIME")
      ->allow_extra_args(false);
  command.add_option("--max-evidence", evidence_megabytes, "Disk space for pictures")
      ->type_name("MB")
      ->capture_default_str()
      ->check(CLI::Range(1, 100'000'000).description(""));
  command.add_option("--on-failure", on_failure, "A command or http(s) address that gets each failure as JSON")
      ->type_name("TARGET");
  command.add_option("--on-end", on_end, "The same, for the totals at the end")->type_name("TARGET");
  command.add_flag("--confirm-origin", confirm_origin, "The tool of a machine without homing stands at its origin");
  lab.add_to(command);
  command.add_option("--node-wait", node_wait, "How long a lost node's cases wait for its return")
      ->type_name("TIME")
      ->capture_default_str();
  site.add_to(command, command.add_flag("--watch", watch, "Serve the dashboard while it runs"));
}

common::Seconds RunOptions::patience_with_nodes() const {
  return duration_option("--node-wait", node_wait);
}

execution::RunLimits RunOptions::limits(common::Seconds start) const {
  execution::RunLimits limits{.rounds = repeat, .most_failures = most_failures, .retries = retries};
  if (!duration.empty()) limits.start_until = duration_option("--for", duration);
  if (duration.empty() && !repeat) limits.rounds = 1;
  if (!finish_by.empty()) {
    limits.finish_by = start + (finish_by.find(':') != std::string::npos ? time_until(finish_by)
                                                                         : duration_option("--finish-by", finish_by));
  }
  if (shuffle) limits.shuffle_seed = seed;
  return limits;
}

}  // namespace app
