#include "tests/reports/fixtures.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdio>

#include "common/text.hpp"
#include "tests/support/files.hpp"

namespace fixtures {

reports::RunInfo two_terminals() {
  return {.rig = "twin",
          .simulated = true,
          .seed = UINT64_MAX,
          .fingerprint = "plan",
          .terminals = {{"left", "dot-matrix", "1.0"}, {"right", "touch", "2.0"}},
          .cases = {{"Payments", "Purchase"}, {"Payments", "Refund"}}};
}

CaseRecord purchase(int64_t id, Verdict verdict, int attempt) {
  const auto message = verdict == Verdict::passed ? "" : fmt::format("expected 'Approved', read '{},50 EUR'", id);
  const double started = 10.0 * id;
  return {.id = id,
          .attempt = attempt,
          .key = "purchase",
          .suite = "Payments",
          .name = "Purchase",
          .source = "a.yaml:3",
          .tags = {"smoke", "pin"},
          .terminal = "left",
          .model = "dot-matrix",
          .software = "1.0",
          .verdict = verdict,
          .message = message,
          .started = started,
          .seconds = 8,
          .measurements = {{"overshoot", 1.5}},
          .steps = {{.name = "pay", .started = started, .seconds = 8, .verdict = verdict},
                    {.depth = 1, .name = "press", .arguments = "green", .started = started, .seconds = 3},
                    {.depth = 1,
                     .name = "see",
                     .arguments = "Approved",
                     .source = "k.yaml:9",
                     .started = started + 3,
                     .seconds = 5,
                     .verdict = verdict,
                     .message = message,
                     .pictures = {{started + 8, "On the screen", fmt::format("jpeg {}", id)}},
                     .response = 2.0,
                     .watched = 1.5}}};
}

void report_on(const std::filesystem::path& folder, const std::vector<CaseRecord>& records, State state,
               reports::EvidenceLimits limits) {
  {
    auto journal = Journal::create(folder, two_terminals(), limits);
    journal.finish_cases(records);
    journal.set_status({state, 10.0 * records.size()});
  }
  reports::write_reports(folder);
}

std::vector<CaseRecord> results(const Journal& journal) {
  std::vector<CaseRecord> records;
  journal.for_each_result([&](const CaseRecord& record) { records.push_back(record); });
  return records;
}

std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

nlohmann::json summary(const std::filesystem::path& folder) {
  return nlohmann::json::parse(support::file_text(folder / "summary.json"));
}

nlohmann::json page_data(const std::filesystem::path& page) {
  const auto text = support::file_text(page);
  const auto begin = text.find('>', text.find("<script id=\"data\"")) + 1;
  return nlohmann::json::parse(text.substr(begin, text.find("</script", begin) - begin));
}

void run_sql(const std::filesystem::path& file, const char* sql) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  CHECK(sqlite3_exec(database, sql, nullptr, nullptr, nullptr) == SQLITE_OK);
  sqlite3_close(database);
}

CommandResult run_command(const std::string& command) {
  auto* pipe = popen(command.c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string output;
  for (int c = 0; (c = fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  return {pclose(pipe), output};
}

std::string xpath(const std::filesystem::path& file, const std::string& expression) {
  return std::string(
      common::trim(run_command(fmt::format("xmllint --xpath \"{}\" '{}'", expression, file.string())).output));
}

int start_child(const std::function<int()>& work) {
  const int child = fork();
  if (child < 0) FAIL("cannot fork");
  if (child > 0) return child;
  try {
    _exit(work());
  } catch (...) {
    _exit(99);
  }
}

int wait_for_child(int child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace fixtures
