// usage: reports_benchmark NEW_FOLDER
// Journals each workload and writes its reports, in a process of its own. The output stays in the folder to look at.
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <utility>
#include <vector>

#include "tests/reports/sample_run.hpp"

namespace {

using Workload = std::function<void(const std::filesystem::path&)>;

Workload logging(int cases, int steps, int cases_per_write = 1) {
  return [=](const auto& folder) {
    reports::RunInfo run;
    for (int id = 0; id < cases; ++id) run.cases.push_back({"Logging", fmt::format("Case {}", id)});
    auto journal = reports::Journal::create(folder, run);
    std::vector<reports::CaseRecord> finished;
    for (int id = 0; id < cases; ++id) {
      journal.begin_case(samples::logging_case(id, 0));
      finished.push_back(samples::logging_case(id, steps));
      if (std::ssize(finished) == cases_per_write) journal.finish_cases(std::exchange(finished, {}));
    }
    journal.set_status({reports::RunStatus::State::finished});
  };
}

Workload purchases(int cases, double trouble_share, double drift_seconds) {
  return [=](const auto& folder) {
    samples::write_journal(folder, {.cases = cases, .trouble_share = trouble_share, .drift_seconds = drift_seconds});
  };
}

double cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void measure(const std::filesystem::path& folder, const Workload& write_journal) {
  const auto began = std::chrono::steady_clock::now();
  write_journal(folder);
  const double journal_cpu = cpu_seconds();
  reports::write_reports(folder);
  const double reports_cpu = cpu_seconds() - journal_cpu;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  uintmax_t disk_bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) disk_bytes += entry.file_size();
  }
  fmt::print("{:28}{:14.2f}{:14.2f}{:8.1f}{:9.0f}{:9.0f}\n", folder.filename().string(), journal_cpu, reports_cpu,
             wall.count(), usage.ru_maxrss * 1024 / 1e6, disk_bytes / 1e6);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 || std::filesystem::exists(argv[1])) {
    fmt::print(stderr, "usage: reports_benchmark NEW_FOLDER\n");
    return 2;
  }
  const std::pair<const char*, Workload> workloads[] = {
      {"24-purchases", purchases(24, 0.12, 0)},        {"500-purchases", purchases(500, 0.02, 0.8)},
      {"5000-purchases", purchases(5000, 0.02, 0.8)},  {"1-case-of-100000-steps", logging(1, 100'000)},
      {"1000-cases-of-100-steps", logging(1000, 100)}, {"100000-cases-100-a-write", logging(100'000, 1, 100)},
      {"100000-cases-of-1-step", logging(100'000, 1)}};
  fmt::print("{:28}{:>14}{:>14}{:>8}{:>9}{:>9}\n", "workload", "journal CPU s", "reports CPU s", "wall s", "peak MB",
             "disk MB");
  for (const auto& [name, workload] : workloads) {
    std::fflush(stdout);
    if (fork() == 0) {
      measure(std::filesystem::path(argv[1]) / name, workload);
      return 0;
    }
    int status = 1;
    wait(&status);
    if (status != 0) return 1;
  }
}
