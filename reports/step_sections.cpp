#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "reports/markup.hpp"
#include "reports/sections.hpp"
#include "reports/statistics.hpp"

namespace reports {
namespace {

void for_each_passed_step(const JournalReader& journal,
                          const std::function<void(const StoredCase&, const StoredStep&)>& visit) {
  journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    journal.for_each_step(stored, [&](const StoredStep& step) {
      if (step.verdict == Verdict::passed) visit(stored, step);
    });
  });
}

struct ResponseGroup {
  std::string arguments;  // With # for the numbers if they vary.
  std::map<std::string, ResponseSample> terminals;
};

/// The median and the 5th and 95th percentiles of each of up to 40 equal shares of the responses.
Json response_curve(const std::vector<Response>& responses) {
  constexpr size_t least_per_point = 8;
  const auto points = std::min<size_t>(responses.size() / least_per_point, 40);
  auto curve = Json::array();
  for (size_t point = 0; point < points; ++point) {
    const auto first = responses.size() * point / points;
    const auto end = responses.size() * (point + 1) / points;
    const auto seconds = seconds_of(responses, first, end);
    curve.push_back({{"time", to_millisecond(responses[(first + end) / 2].time)},
                     {"low", to_millisecond(percentile(seconds, 0.05))},
                     {"median", to_millisecond(percentile(seconds, 0.5))},
                     {"high", to_millisecond(percentile(seconds, 0.95))}});
  }
  return curve;
}

Json response_series(const std::string& terminal, const ResponseSample& sample) {
  const auto responses = sample.in_time_order();
  const auto seconds = seconds_of(responses, 0, responses.size());
  Json series = {{"terminal", shown(terminal)},
                 {"count", sample.count()},
                 {"p50", to_millisecond(percentile(seconds, 0.5))},
                 {"p95", to_millisecond(percentile(seconds, 0.95))},
                 {"p99", to_millisecond(percentile(seconds, 0.99))},
                 {"longest", to_millisecond(sample.longest())},
                 {"curve", response_curve(responses)}};
  if (const auto drift = find_drift(responses)) {
    series["drift"] = {{"early", to_millisecond(drift->early)}, {"late", to_millisecond(drift->late)}};
  }
  return series;
}

struct Watching {
  std::string step;
  bool varies = false;  // The line is in a keyword, and waits for other texts too.
  int64_t count = 0;
  Seconds seconds = 0;
};

}  // namespace

Json response_section(const ReportSource& source) {
  constexpr size_t most_series = 2000;  // Bounds the memory to 32 MB.
  constexpr int64_t least_responses = 24;
  std::map<std::array<std::string, 3>, ResponseGroup> groups;
  size_t series_count = 0;
  int64_t left_out = 0;
  for_each_passed_step(source.journal, [&](const StoredCase& stored, const StoredStep& step) {
    if (!step.response) return;
    const std::array key{step.source, step.name, without_numbers(step.arguments)};
    const auto known = groups.find(key);
    if (known == groups.end() || !known->second.terminals.contains(stored.terminal)) {
      if (series_count == most_series) {
        ++left_out;
        return;
      }
      ++series_count;
    }
    auto& group = groups.try_emplace(key, ResponseGroup{step.arguments}).first->second;
    if (group.arguments != step.arguments) group.arguments = key[2];
    group.terminals[stored.terminal].add({static_cast<float>(step.started), static_cast<float>(*step.response)});
  });
  auto steps = Json::array();
  for (const auto& [key, group] : groups) {
    auto series = Json::array();
    for (const auto& [terminal, sample] : group.terminals) {
      if (sample.count() >= least_responses) series.push_back(response_series(terminal, sample));
    }
    if (series.empty()) continue;
    steps.push_back({{"source", shown(key[0])},
                     {"name", shown(key[1])},
                     {"arguments", shown(group.arguments)},
                     {"series", series}});
  }
  return {{"steps", steps}, {"left_out", left_out}};
}

Json stays_section(const ReportSource& source) {
  constexpr size_t most_listed = 50;
  std::map<std::string, Watching> lines;
  for_each_passed_step(source.journal, [&](const StoredCase&, const StoredStep& step) {
    if (!(step.watched > 0)) return;
    auto& line = lines[step.source];
    const auto title = step.name + ": " + step.arguments;
    if (line.count++ == 0) line.step = title;
    line.varies = line.varies || line.step != title;
    line.seconds += step.watched;
  });
  auto listed = Json::array();
  for (const auto* entry : highest(lines, most_listed, [](const Watching& line) { return line.seconds; })) {
    const auto& [place, line] = *entry;
    listed.push_back({{"source", shown(place)},
                      {"step", shown(line.step)},
                      {"varies", line.varies},
                      {"count", line.count},
                      {"seconds", line.seconds}});
  }
  return listed;
}

}  // namespace reports
