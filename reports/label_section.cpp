#include <map>
#include <set>

#include "reports/confusion.hpp"
#include "reports/markup.hpp"
#include "reports/sections.hpp"

namespace reports {
namespace {

using Confusion = std::map<std::string, std::map<std::string, double>>;  // By label, then by answer.

Json confusion_table(const std::string& name, Confusion confusion) {
  std::set<std::string> answers;
  for (const auto& [label, counts] : confusion) {
    answers.insert(label);
    for (const auto& count : counts) answers.insert(count.first);
  }
  Json table = {{"name", shown(name)}};
  for (const auto& answer : answers) table["answers"].push_back(shown(answer));
  double all_right = 0;
  double all = 0;
  for (auto& [label, counts] : confusion) {
    Json row = {{"label", shown(label)}, {"right", counts[label]}};
    double total = 0;
    for (const auto& answer : answers) {
      row["counts"].push_back(counts[answer]);
      total += counts[answer];
    }
    row["total"] = total;
    table["rows"].push_back(std::move(row));
    all_right += counts[label];
    all += total;
  }
  table["right"] = all_right;
  table["total"] = all;
  return table;
}

}  // namespace

Json label_section(const ReportSource& source) {
  constexpr size_t most_tables = 20;
  constexpr size_t most_labels = 100;
  std::map<std::pair<std::string, std::string>, Confusion> by_case;
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    for (const auto& [name, count] : stored.measurements) {
      const auto cell = stored.counts() ? confusion_cell(name) : std::nullopt;
      if (cell) by_case[{stored.suite, stored.name}][cell->first][cell->second] += count;
    }
  });
  auto tables = Json::array();
  for (const auto& [name, confusion] : by_case) {
    if (tables.size() < most_tables && confusion.size() <= most_labels) {
      tables.push_back(confusion_table(name.second, confusion));
    }
  }
  return {{"cases", tables}, {"left_out", by_case.size() - tables.size()}};
}

}  // namespace reports
