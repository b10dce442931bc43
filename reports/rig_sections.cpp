#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "reports/markup.hpp"
#include "reports/page.hpp"
#include "reports/sections.hpp"

namespace reports {
namespace {

/// Spreads a span's seconds over the slices of the run that it crosses.
void spread_span(const Overview& overview, const GantrySpan& span, std::vector<Seconds>& slices) {
  const Seconds width = overview.status.rig_seconds / slices.size();
  const Seconds end = span.started + span.seconds;
  for (auto i = slice_of(overview, span.started, slices.size()); i <= slice_of(overview, end, slices.size()); ++i) {
    slices[i] += std::max(0.0, std::min(end, (i + 1) * width) - std::max(span.started, i * width));
  }
}

void add_bar(ChunkedList& bars, Json bar, const std::string& terminal, Seconds started, Seconds seconds) {
  bar["terminal"] = shown(terminal);
  bar["started"] = to_millisecond(started);
  bar["seconds"] = to_millisecond(seconds);
  bars.add(std::move(bar), {started, started + seconds});
}

struct DeviceHistory {
  std::map<std::string, int64_t> counts;
  std::optional<Seconds> down_since;
  Seconds down_seconds = 0;
  Seconds longest_down = 0;

  void add(const RigEvent& event) {
    ++counts[std::string(name_of(event.kind))];
    if (event.kind != RigEvent::Kind::recovered) {
      if (!down_since) down_since = event.time;
    } else if (down_since) {
      down_seconds += event.time - *down_since;
      longest_down = std::max(longest_down, event.time - *down_since);
      down_since.reset();
    }
  }
};

}  // namespace

Json gantry_section(const ReportSource& source) {
  constexpr int64_t bars_per_chunk = 4000;
  std::map<std::string, std::map<std::string, Seconds>> use;
  std::vector<Seconds> busy(200);
  ChunkedList spans(source.folder, "spans", bars_per_chunk);
  source.journal.for_each_span([&](const GantrySpan& span) {
    use[shown(span.terminal)][std::string(name_of(span.activity))] += span.seconds;
    if (span.activity != GantrySpan::Activity::wait) spread_span(source.overview, span, busy);
    add_bar(spans, {{"activity", name_of(span.activity)}}, span.terminal, span.started, span.seconds);
  });
  if (use.empty()) return nullptr;
  std::set<std::string> gantries;
  ChunkedList cases(source.folder, "bars", bars_per_chunk);
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (stored.terminal.empty() || (!stored.finished && stored.superseded)) return;
    if (stored.seconds > 0) gantries.insert(stored.node);
    const Seconds seconds = stored.finished ? stored.seconds : source.overview.status.rig_seconds - stored.started;
    add_bar(cases, {{"id", stored.id}, {"name", shown(stored.name)}, {"outcome", outcome_of(stored)}}, stored.terminal,
            stored.started, seconds);
  });
  const auto count = std::max<size_t>(gantries.size(), 1);
  std::transform(busy.begin(), busy.end(), busy.begin(), [&](Seconds sum) { return to_millisecond(sum / count); });
  return {{"gantries", count},
          {"busy_seconds", source.overview.gantry_busy_seconds / count},
          {"use", use},
          {"busy_slices", busy},
          {"spans", spans.finish()},
          {"cases", cases.finish()}};
}

Json event_section(const ReportSource& source) {
  ChunkedList events(source.folder, "events", 1000);
  std::map<std::string, DeviceHistory> histories;
  std::vector<int64_t> crashes(200);
  source.journal.for_each_event([&](const RigEvent& event) {
    if (event.kind != RigEvent::Kind::note) histories[event.device].add(event);
    if (event.kind == RigEvent::Kind::crash) ++crashes[slice_of(source.overview, event.time, crashes.size())];
    events.add({{"time", to_millisecond(event.time)},
                {"kind", name_of(event.kind)},
                {"device", shown(event.device)},
                {"message", shown(event.message)}},
               {event.time, event.time});
  });
  auto devices = Json::array();
  for (const auto& [device, history] : histories) {
    devices.push_back({{"device", shown(device)},
                       {"counts", history.counts},
                       {"down_seconds", history.down_seconds},
                       {"longest_down", history.longest_down},
                       {"recovered", !history.down_since}});
  }
  return {{"devices", devices}, {"crash_slices", crashes}, {"list", events.finish()}};
}

}  // namespace reports
