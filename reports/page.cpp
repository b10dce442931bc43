#include "reports/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <utility>

#include "common/resources.hpp"
#include "reports/journal.hpp"
#include "reports/markup.hpp"

namespace reports {
namespace {

std::string page_resource(std::string_view name) {
  const auto file = common::resource_path("reports/pages") / name;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw JournalError(fmt::format("cannot read {}, which ships with the program", file.string()));
  return {std::istreambuf_iterator<char>(stream), {}};
}

/// JSON in which nothing can end the <script> element that holds it.
std::string embedded_json(const Json& data) {
  std::string embedded;
  for (const char c : json_text(data)) c == '<' ? embedded += "\\u003c" : embedded += c;
  return embedded;
}

std::string with_commas(int64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

std::string headline(const Overview& overview) {
  const auto& total = overview.total;
  const auto of_all = [&](int64_t count) {
    return fmt::format("{} of {} {}", with_commas(count), with_commas(total.finished()),
                       total.finished() == 1 ? "case" : "cases");
  };
  if (overview.verdict() == "failed") return of_all(total.critical_failures()) + " failed";
  if (overview.verdict() == "error") return "The rig kept " + of_all(total.error) + " from a verdict";
  if (overview.verdict() == "incomplete") return "Incomplete: " + of_all(total.passed) + " passed";
  if (total.passed > 1 && total.passed == total.finished()) return "All " + with_commas(total.passed) + " cases passed";
  return of_all(total.passed) + " passed" + (total.tolerated > 0 ? ", no critical failure" : "");
}

}  // namespace

ChunkedList::ChunkedList(const std::filesystem::path& output_folder, std::string name, int64_t rows_per_chunk)
    : folder_(output_folder / file_names::chunks), name_(std::move(name)), rows_per_chunk_(rows_per_chunk) {}

void ChunkedList::add(Json row, Extent extent) {
  if (size_++ % rows_per_chunk_ == 0) {
    write_chunk();
    extents_.push_back(extent);
  }
  auto& whole = extents_.back();
  whole = {std::min(whole.low, extent.low), std::max(whole.high, extent.high), whole.notable || extent.notable};
  if (extents_.size() == 1) {
    first_rows_.push_back(std::move(row));
  } else {
    later_rows_.append(json_text(row)).append(",\n");
  }
}

void ChunkedList::write_chunk() {
  if (later_rows_.empty()) return;
  const auto chunk = fmt::format("{}-{}", name_, extents_.size() - 1);
  write_file(folder_ / (chunk + ".js"), fmt::format("receiveChunk(\"{}\", [\n{}]);\n", chunk, later_rows_));
  later_rows_.clear();
}

Json ChunkedList::finish() {
  write_chunk();
  auto extents = Json::array();
  for (const auto& each : extents_) {
    extents.push_back({{"low", each.low}, {"high", each.high}, {"notable", each.notable}});
  }
  return {{"folder", file_names::chunks},      {"name", name_},      {"size", size_},
          {"rows_per_chunk", rows_per_chunk_}, {"extents", extents}, {"first_rows", std::move(first_rows_)}};
}

std::string_view outcome_of(const StoredCase& stored) {
  return stored.finished ? name_of(stored.verdict) : "unfinished";
}

Json page_case(const Overview& overview, const StoredCase& stored) {
  Json row;
  row["id"] = stored.id;
  row["attempt"] = stored.attempt;
  row["suite"] = shown(stored.suite);
  row["name"] = shown(stored.name);
  row["terminal"] = shown(stored.terminal);
  row["outcome"] = outcome_of(stored);
  row["critical"] = stored.critical;
  row["message"] = stored.finished ? shown(stored.message) : overview.unfinished_message(stored);
  row["started"] = to_millisecond(stored.started);
  row["seconds"] = to_millisecond(stored.seconds);
  return row;
}

Json page_frame(const StoredPicture& frame) {
  return {{"exposed", to_millisecond(frame.exposed)},
          {"text", shown(frame.text)},
          {"image", name_of(frame.image)},
          {"file", frame.file}};
}

void write_page(const ReportSource& source, const Page& page, Json data) {
  const auto& overview = source.overview;
  auto& run = data["run"];
  run = {{"rig", shown(overview.run.rig)}, {"seconds", overview.status.rig_seconds}, {"total", overview.total}};
  if (overview.run.seed) run["seed"] = std::to_string(*overview.run.seed);  // JavaScript would round a number.
  if (overview.run.started_unix_s) run["started_unix_s"] = *overview.run.started_unix_s;

  // The verdict and the notices are plain HTML, for viewers that block scripts.
  std::string notices;
  for (const auto& notice : overview.notices()) notices += fmt::format("<p class=\"notice\">{}</p>", notice);
  std::string script = page_resource("common.js");
  for (const auto name : page.scripts) script += page_resource(name);
  write_file(source.folder / page.file,
             fmt::format(fmt::runtime(page_resource("page.html")), fmt::arg("label", page.label),
                         fmt::arg("title", escape_markup(overview.title())),
                         fmt::arg("simulated", overview.run.simulated ? " (simulated)" : ""),
                         fmt::arg("verdict", overview.verdict()), fmt::arg("headline", headline(overview)),
                         fmt::arg("notices", notices), fmt::arg("style", page_resource("style.css")),
                         fmt::arg("data", embedded_json(data)), fmt::arg("script", script)));
}

}  // namespace reports
