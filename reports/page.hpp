#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "reports/json.hpp"
#include "reports/outputs.hpp"

// What report.html and log.html have in common. Their scripts, in pages/, draw the data that is written here.
namespace reports {

/// Writes a list of any length as scripts that a page loads when it needs them, which works from file:// too.
/// The first chunk goes into the page itself, so that the pages of a short run stand alone.
class ChunkedList {
 public:
  /// What a page needs to know of a row to choose among chunks without loading them.
  struct Extent {
    double low = 0;
    double high = 0;
    bool notable = false;
  };

  ChunkedList(const std::filesystem::path& output_folder, std::string name, int64_t rows_per_chunk);

  void add(Json row, Extent extent);
  int64_t size() const { return size_; }
  /// Returns the list's description for the page.
  Json finish();

 private:
  void write_chunk();

  std::filesystem::path folder_;
  std::string name_;
  int64_t rows_per_chunk_;
  int64_t size_ = 0;
  std::vector<Extent> extents_;
  Json first_rows_ = Json::array();
  std::string later_rows_;
};

/// Follows a case's steps, given in order, down to the innermost one of its first failure.
class FirstFailure {
 public:
  bool leads_through(const StoredStep& step) {
    if (lies_before(step) || !went_wrong(step.verdict)) return false;
    last_position_ = step.position + step.nested;
    return true;
  }
  bool lies_before(const StoredStep& step) const { return step.position > last_position_; }

 private:
  int64_t last_position_ = INT64_MAX;
};

/// A verdict's name, or "unfinished".
std::string_view outcome_of(const StoredCase& stored);
Json page_case(const Overview& overview, const StoredCase& stored);
Json page_frame(const StoredPicture& frame);

struct Page {
  std::string_view file;
  std::string_view label;
  std::vector<std::string_view> scripts;
};

void write_page(const ReportSource& source, const Page& page, Json data);

}  // namespace reports
