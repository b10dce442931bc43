#pragma once

#include <filesystem>

#include "reports/journal_reader.hpp"
#include "reports/overview.hpp"

// The writers of the files that write_reports makes.
namespace reports {

struct ReportSource {
  std::filesystem::path folder;
  const JournalReader& journal;
  const Overview& overview;
};

void write_summary_json(const ReportSource& source);
void write_junit_xml(const ReportSource& source);
void write_robot_xml(const ReportSource& source);
void write_report_page(const ReportSource& source);
void write_log_page(const ReportSource& source);

}  // namespace reports
