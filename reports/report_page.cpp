#include <utility>

#include "reports/markup.hpp"
#include "reports/page.hpp"
#include "reports/sections.hpp"

namespace reports {

void write_report_page(const ReportSource& source) {
  Json data;
  for (const auto& [field, groups] : source.overview.groupings()) {
    auto& totals = data[field] = Json::array();
    for (const auto& [name, tally] : *groups) totals.push_back({{"name", shown(name)}, {"tally", tally}});
  }
  data["twin"] = source.overview.status.twin;
  data["failures"] = failure_section(source);
  data["flaky"] = flaky_section(source);
  data["coverage"] = coverage_section(source);
  data["labels"] = label_section(source);
  data["studies"] = study_section(source);
  data["trend"] = trend_section(source);
  data["responses"] = response_section(source);
  data["stays"] = stays_section(source);
  data["gantry"] = gantry_section(source);
  data["events"] = event_section(source);
  write_page(source, {file_names::report, "Report", {"plot.js", "gantry.js", "soak.js", "control.js", "report.js"}},
             std::move(data));
}

}  // namespace reports
