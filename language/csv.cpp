#include "language/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

constexpr size_t most_csv_columns = 16'384;  // As many as a spreadsheet has.
constexpr size_t most_csv_rows = 100'000;
constexpr size_t most_csv_cells = 1'000'000;
constexpr int last_header_line = 50;
constexpr char no_separator = '\n';

using Row = std::vector<Node>;

/// RFC 4180, with any line ends, and spaces around a cell ignored.
class RowReader {
 public:
  explicit RowReader(std::shared_ptr<const SourceFile> file) : file_(std::move(file)), rest_(file_->text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    line_start_ = rest_.data();
  }

  bool done() const { return rest_.empty(); }
  Location here() const { return {file_, line_, static_cast<int>(rest_.data() - line_start_) + 1}; }

  void skip_line() {
    take(rest_.find_first_of("\r\n"));
    take(rest_.starts_with("\r\n") ? 2 : 1);
  }

  /// Without the empty cells at its end, which `width` counts too.
  Row next(char separator, size_t* width = nullptr) {
    Row row;
    for (;; take(1)) {
      if (row.size() == most_csv_columns)
        throw Mistake(here(), fmt::format("there are more than {} columns", most_csv_columns));
      row.push_back(next_cell(separator));
      if (at_line_end()) break;
    }
    skip_line();
    if (width != nullptr) *width = row.size();
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    return row;
  }

 private:
  bool at_line_end() const { return rest_.empty() || rest_[0] == '\r' || rest_[0] == '\n'; }

  std::string_view take(size_t count) {
    const auto taken = rest_.substr(0, count);
    for (size_t i = 0; i < taken.size(); ++i) {
      if (taken[i] != '\n' && (taken[i] != '\r' || rest_.substr(i).starts_with("\r\n"))) continue;
      ++line_;
      line_start_ = taken.data() + i + 1;
    }
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Node next_cell(char separator) {
    take(rest_.find_first_not_of(' '));
    auto cell = Node::scalar("", here());
    cell.quoted = true;
    const bool in_quotes = rest_.starts_with('"');
    for (bool doubled = false; in_quotes && rest_.starts_with('"'); doubled = true) {
      const auto close = rest_.find('"', 1);
      if (close == std::string_view::npos) throw Mistake(cell.where, "this quote is never closed");
      cell.text += take(close).substr(doubled ? 0 : 1);
      take(1);
    }
    const auto plain = common::trim(take(rest_.find_first_of(std::string{separator, '\r', '\n'})));
    if (in_quotes && !plain.empty()) {
      throw Mistake(cell.where, "text follows this cell's closing quote", "write a quote inside a cell as two: \"\"");
    }
    cell.text += plain;
    std::erase(cell.text, '\r');
    // ="0089" is how a spreadsheet is made to keep the zeros.
    if (cell.text.size() > 2 && cell.text.starts_with("=\"") && cell.text.ends_with('"'))
      cell.text = cell.text.substr(2, cell.text.size() - 3);
    return cell;
  }

  std::shared_ptr<const SourceFile> file_;
  std::string_view rest_;
  const char* line_start_;
  int line_ = 1;
};

std::string column_key(std::string_view name) {
  std::string key(common::trim(common::fold(name)));
  std::replace_if(
      key.begin(), key.end(), [](char c) { return c == ' ' || c == '\n' || c == '-'; }, '_');
  return key;
}

struct Header {
  Row columns;
  char separator = no_separator;
  size_t known = 0;
};

// The line as split by the separator that finds most of the wanted names in it.
Header best_header(const RowReader& at_line, const std::set<std::string>& wanted, const std::string& separators) {
  std::map<std::string, std::string> spellings;
  for (const auto& name : wanted) spellings.emplace(column_key(name), name);
  Header best;
  for (const char separator : separators) {
    Header header{.separator = separator};
    Diagnostics().attempt([&] { header.columns = RowReader(at_line).next(separator); });
    for (auto& column : header.columns) {
      const auto found = spellings.find(column_key(column.text));
      if (found == spellings.end()) continue;
      if (!wanted.contains(column.text)) column.text = found->second;
      ++header.known;
    }
    if (header.known > best.known) best = std::move(header);
  }
  return best;
}

Header read_header(RowReader& reader, const std::set<std::string>& wanted, std::optional<char> separator) {
  const auto start = reader.here();
  // A table of one column has no separator, and its 12,50 is one value.
  const auto separators = separator ? std::string{*separator} : std::string{no_separator, ';', '\t', ',', '|'};
  for (; !reader.done() && reader.here().line <= last_header_line; reader.skip_line()) {
    auto header = best_header(reader, wanted, separators);
    if (header.known == 0) continue;
    reader.next(header.separator);
    std::set<std::string> names;
    for (const auto& column : header.columns) {
      if (!column.text.empty() && !names.insert(column.text).second)
        throw Mistake(column.where, fmt::format("two columns are named '{}'", column.text));
    }
    return header;
  }
  throw Mistake(start, "there is no header that names a variable of the case",
                "head the columns with their variables: " + common::suggest("", {wanted.begin(), wanted.end()}));
}

// Tables that were pasted together have it more than once.
bool repeats_header(const Row& row, const Row& columns) {
  return std::ranges::equal(row, columns, [](auto& a, auto& b) { return column_key(a.text) == column_key(b.text); });
}

// A spreadsheet's sum, under a column of numbers, would otherwise run as one more example.
void refuse_total(const std::vector<Node>& rows) {
  static const common::Regex total(R"((?i)\A(?:(?:grand )?totals?|sum):?\z)");
  static const common::Regex number(R"(\A\d)");
  if (rows.size() < 2) return;
  const auto first_cell = [&](size_t from_end) { return rows[rows.size() - from_end].entries[0].value.text; };
  if (total.search(first_cell(1)) && number.search(first_cell(2)))
    throw Mistake(rows.back().where, "this row is a total, not an example", "remove it");
}

}  // namespace

std::vector<Node> read_csv(const std::shared_ptr<const SourceFile>& file, const std::set<std::string>& wanted,
                           std::optional<char> separator) {
  RowReader reader(file);
  const auto header = read_header(reader, wanted, separator);
  const auto& columns = header.columns;
  std::vector<Node> rows;
  while (!reader.done()) {
    const auto where = reader.here();
    size_t width = 0;
    auto row = reader.next(header.separator, &width);
    if (row.empty() || repeats_header(row, columns)) continue;
    if (row.size() > columns.size() || width < columns.size()) {
      const bool more = row.size() > columns.size();
      throw Mistake(
          where,
          fmt::format("the header has {} columns, but this row has {}", columns.size(), more ? row.size() : width),
          more ? "put quotes around a value that holds the separator: \"12,50\""
               : "fill it in, or remove it if it is a note");
    }
    if ((rows.size() + 1) * columns.size() > most_csv_cells || rows.size() == most_csv_rows)
      throw Mistake(where, fmt::format("a table has at most {} rows and {} cells", most_csv_rows, most_csv_cells));
    row.resize(columns.size(), Node::scalar("", where));
    auto& map = rows.emplace_back(Node{.kind = Node::Kind::map, .where = where});
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!columns[i].text.empty()) map.entries.push_back({columns[i].text, row[i].where, std::move(row[i])});
    }
  }
  refuse_total(rows);
  return rows;
}

}  // namespace language
