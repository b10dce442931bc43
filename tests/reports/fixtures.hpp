#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "reports/journal.hpp"

namespace fixtures {

using reports::CaseRecord;
using reports::Journal;
using reports::Verdict;
using State = reports::RunStatus::State;

/// A simulated run on the terminals left and right.
reports::RunInfo two_terminals();

/// A case on the left terminal: a keyword holding a press and a `see` with one picture.
CaseRecord purchase(int64_t id, Verdict verdict = Verdict::passed, int attempt = 1);

/// Journals a run of `records`, and writes its reports.
void report_on(const std::filesystem::path& folder, const std::vector<CaseRecord>& records,
               State state = State::finished, reports::EvidenceLimits limits = {});

std::vector<CaseRecord> results(const Journal& journal);
std::vector<std::string> names_in(const std::filesystem::path& folder);
nlohmann::json summary(const std::filesystem::path& folder);
/// The data that a page's scripts draw.
nlohmann::json page_data(const std::filesystem::path& page);

/// Changes an SQLite file behind the product's back.
void run_sql(const std::filesystem::path& file, const char* sql);

struct CommandResult {
  int status;
  std::string output;
};
CommandResult run_command(const std::string& command);
std::string xpath(const std::filesystem::path& file, const std::string& expression);

/// Runs `work` in a new process, which exits with what it returns. Returns the process id.
int start_child(const std::function<int()>& work);
/// The exit status, or -1 after a signal.
int wait_for_child(int child);

}  // namespace fixtures
