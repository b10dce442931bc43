#include <fmt/core.h>

#include <set>

#include "reports/folder.hpp"
#include "reports/journal.hpp"
#include "reports/journal_format.hpp"
#include "reports/outputs.hpp"

namespace reports {
namespace {

/// Makes evidence/ hold the journal's images and attachments, and none that it has dropped.
void write_evidence(const ReportSource& source) {
  make_folder(source.folder / file_names::evidence);
  std::set<std::string> dropped;
  for (const auto& entry : std::filesystem::directory_iterator(source.folder / file_names::evidence)) {
    const std::string name = entry.path().filename();
    const bool ours = (name.starts_with("case-") && name.ends_with(".jpg")) || name.starts_with("step-");
    if (ours) dropped.insert(file_names::evidence + ("/" + name));
  }
  source.journal.for_each_evidence([&](const std::string& file, size_t, const auto&) { dropped.erase(file); });
  for (const auto& file : dropped) std::filesystem::remove(source.folder / file);
  source.journal.for_each_evidence([&](const std::string& file, size_t bytes, const auto& load) {
    std::error_code missing;
    if (std::filesystem::file_size(source.folder / file, missing) != bytes) write_file(source.folder / file, load());
  });
}

}  // namespace

void write_reports(const std::filesystem::path& folder) try {
  Database database(existing_journal(folder), journal_format, Database::Open::existing);
  make_folder(folder / file_names::chunks);
  const OpenFolder turn(folder / file_names::chunks);
  if (!turn.lock(std::chrono::minutes(2))) database.refuse("another process is writing its reports; try again later");
  const bool live = OpenFolder(folder).locked_by_another();
  database.run_script("PRAGMA query_only = ON; BEGIN");  // Every file shows the same moment of a live run.
  const JournalReader journal(database);
  const Overview overview(journal, live);
  const ReportSource source{folder, journal, overview};
  // The most needed first, in case the disk fills.
  for (const auto write :
       {write_summary_json, write_junit_xml, write_robot_xml, write_report_page, write_log_page, write_evidence})
    write(source);
} catch (const std::filesystem::filesystem_error& error) {
  throw JournalError(fmt::format("cannot write {}: {}", error.path1().string(), error.code().message()));
}

}  // namespace reports
