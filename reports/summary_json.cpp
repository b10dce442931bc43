#include <fmt/core.h>

#include <utility>

#include "reports/folder.hpp"
#include "reports/json.hpp"
#include "reports/outputs.hpp"

namespace reports {
namespace {

Json summary_of_run(const Overview& overview) {
  const auto& run = overview.run;
  Json head = {{"simulated", run.simulated},
               {"state", overview.state()},
               {"verdict", overview.verdict()},
               {"rig", run.rig},
               {"rig_seconds", overview.status.rig_seconds},
               {"gantry_busy_seconds", overview.gantry_busy_seconds},
               {"totals", overview.total}};
  if (run.seed) head["seed"] = *run.seed;
  if (run.started_unix_s) head["started_unix_s"] = *run.started_unix_s;
  if (!overview.status.twin.empty()) head["twin"] = overview.status.twin;
  return head;
}

Json summary_of_case(const StoredCase& stored) {
  // The journal names a node's terminal `node/terminal`.
  const auto terminal =
      stored.terminal.substr(stored.terminal.starts_with(stored.node + "/") ? stored.node.size() + 1 : 0);
  Json entry = {{"id", stored.id},     {"key", stored.key},    {"suite", stored.suite},
                {"name", stored.name}, {"terminal", terminal}, {"node", stored.node}};
  if (stored.finished) {
    entry["verdict"] = name_of(stored.verdict);
    entry["message"] = stored.message;
    entry["started"] = stored.started;
    entry["seconds"] = stored.seconds;
    entry["measurements"] = stored.measurements;
    entry["flaky"] = stored.flaky();
  } else {
    entry["started"] = stored.started;
    entry["touched"] = stored.touched;
  }
  entry["attempts"] = stored.attempt;
  entry["critical"] = stored.critical;
  entry["tags"] = stored.tags;
  entry["model"] = stored.model;
  entry["software"] = stored.software;
  entry["source"] = stored.source;
  return entry;
}

void write_case_list(OutputFile& file, const JournalReader& journal, bool (StoredCase::*wanted)() const) {
  std::string_view separator = "\n  ";
  file.write("[");
  journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (!(stored.*wanted)()) return;
    file.write(std::exchange(separator, ",\n  "));
    file.write(json_text(summary_of_case(stored)));
  });
  file.write("]");
}

}  // namespace

void write_summary_json(const ReportSource& source) {
  OutputFile file(source.folder / file_names::summary);
  file.write("{\n");
  const auto head = summary_of_run(source.overview);
  for (const auto& [name, value] : head.items()) file.write(fmt::format(" \"{}\": {},\n", name, json_text(value)));
  file.write(" \"cases\": ");
  write_case_list(file, source.journal, &StoredCase::counts);
  file.write(",\n \"unfinished\": ");
  write_case_list(file, source.journal, &StoredCase::cut_off);
  file.write("\n}\n");
  file.finish();
}

}  // namespace reports
