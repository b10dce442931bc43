#include "dashboard/past_runs.hpp"

#include <algorithm>

#include "reports/folder.hpp"
#include "reports/journal.hpp"
#include "reports/journal_format.hpp"

namespace dashboard {
namespace {

namespace fs = std::filesystem;
namespace file_names = reports::file_names;

constexpr size_t most_runs_listed = 200;

bool holds_run(const fs::path& folder) {
  std::error_code unreadable;
  return is_regular_file(folder / file_names::journal, unreadable);
}

fs::file_time_type changed_at(const fs::path& file) {
  std::error_code absent;  // Gives the earliest time there is.
  return last_write_time(file, absent);
}

Json summary_of(const fs::path& folder) {
  try {
    const reports::Database database(folder / file_names::journal, reports::journal_format,
                                     reports::Database::Open::existing);
    const reports::Overview overview(reports::JournalReader(database), reports::OpenFolder(folder).locked_by_another());
    return {{"title", overview.title()},
            {"rig", overview.run.rig},
            {"simulated", overview.run.simulated},
            {"state", overview.state()},
            {"verdict", overview.verdict()},
            {"totals", overview.total},
            {"rig_seconds", overview.status.rig_seconds}};
  } catch (const reports::JournalError& error) {
    return {{"state", "unreadable"}, {"problem", error.what()}};
  }
}

}  // namespace

void PastRuns::look_in(const fs::path& folder) {
  const std::lock_guard lock(mutex_);
  results_ = holds_run(folder) ? canonical(folder).parent_path() : absolute(folder);
}

fs::path PastRuns::results() const {
  const std::lock_guard lock(mutex_);
  return results_;
}

void PastRuns::add_routes(Routes& routes) {
  routes.get["/api/runs"] = [this](const std::string& /*rest*/) { return json_response(list()); };
  routes.get["/runs/"] = [this](const std::string& path) { return file(path); };
  routes.commands["report"] = [this](const Json& command) { reports::write_reports(folder_of(command.at("run"))); };
}

fs::path PastRuns::folder_of(const std::string& name) const {
  const bool plain =
      !name.empty() && name != "." && name != ".." && name.find_first_of(std::string("/\0", 2)) == std::string::npos;
  if (!plain || results().empty() || !holds_run(results() / name))
    throw Refusal(http_status::not_found, "there is no such run");
  return results() / name;
}

Json PastRuns::list() {
  std::vector<std::pair<fs::file_time_type, fs::path>> runs;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(results(), absent)) {
    if (holds_run(entry)) runs.emplace_back(changed_at(entry.path() / file_names::journal), entry);
  }
  std::ranges::sort(runs, std::greater());
  const auto count = runs.size();
  runs.resize(std::min(count, most_runs_listed));

  const std::lock_guard lock(listing_);
  auto before = std::exchange(known_, {});
  auto listed = Json::array();
  for (const auto& [changed, folder] : runs) {
    auto& old = before[folder];
    const bool settled = !old.summary.is_null() && old.changed == changed && old.summary["state"] != "running";
    auto summary = (known_[folder] = settled ? old : Known{changed, summary_of(folder)}).summary;
    summary["name"] = folder.filename().string();
    summary["unix_s"] = std::chrono::system_clock::to_time_t(std::chrono::file_clock::to_sys(changed));
    summary["has_report"] = summary["state"] != "running" && changed_at(folder / file_names::report) >= changed;
    listed.push_back(std::move(summary));
  }
  return {{"folder", results().string()}, {"count", count}, {"runs", listed}};
}

// Only what the reports are made of: a folder of results may hold anything else too.
Response PastRuns::file(const std::string& path) const {
  const auto slash = std::min(path.find('/'), path.size());
  const auto folder = canonical(folder_of(path.substr(0, slash)));
  std::error_code absent;
  const auto wanted = canonical(fs::path(folder.string() + path.substr(slash)), absent);
  const auto name = wanted.lexically_relative(folder);
  const bool page = name == file_names::report || name == file_names::log;
  const bool data = name == file_names::summary || name == file_names::junit || name == file_names::robot ||
                    name.parent_path() == file_names::evidence || name.parent_path() == file_names::chunks;
  if (!page && !data) throw Refusal(http_status::not_found, "there is no such file");
  auto response = file_response(wanted);
  if (page) {
    response.headers["Content-Security-Policy"] =
        "default-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'; frame-ancestors 'none'";
  }
  return response;
}

}  // namespace dashboard
