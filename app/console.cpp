#include "app/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "common/text.hpp"

namespace app {
namespace {

std::string one_line(const std::string& text) {
  auto line = common::printable(text);
  std::replace(line.begin(), line.end(), '\n', ' ');
  return line;
}

// A closed pipe must not end a run, so write errors are ignored.
void emit(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

Console::Console(const execution::RunPlan& plan, const execution::RunLimits& limits, int64_t finished, Seconds start)
    : plan_(plan),
      estimate_(common::never),
      start_(start),
      end_(std::min(limits.start_until, limits.finish_by)),
      finished_(finished),
      live_(isatty(STDOUT_FILENO) != 0 &&
            std::string_view(std::getenv("TERM") != nullptr ? std::getenv("TERM") : "dumb") != "dumb") {
  if (limits.rounds) {
    total_ = *limits.rounds * static_cast<int64_t>(plan.cases.size());
    const double share_left = std::max(0.0, 1 - static_cast<double>(finished) / *total_);
    estimate_ = plan.estimate(*limits.rounds) * share_left;
    for (const auto& planned : plan.cases) work_total_ += planned.profile.total_time * *limits.rounds * share_left;
  }
  for (int lane = 0; const auto* terminal = plan.terminal_of(lane); ++lane)
    name_width_ = std::max(name_width_, terminal->name.size());
  const auto where =
      plan.rig ? fmt::format(" on {}{}", one_line(plan.rig->name), plan.rig->simulated ? " (SIMULATED)" : "") : "";
  const auto what = total_ ? fmt::format("{} case run{}", *total_, *total_ == 1 ? "" : "s") : "round after round";
  print(fmt::format("Running {}{}, about {}{}", what, where, common::format_duration(remaining(start)),
                    finished > 0 ? fmt::format("; {} are done", finished) : ""));
}

// The estimate gives way to the pace measured so far as more of the work is done.
Seconds Console::remaining(Seconds now) const {
  const double share = work_total_ > 0 ? std::min(1.0, work_done_ / work_total_) : 0;
  const Seconds left = total_ ? (1 - share) * ((1 - share) * estimate_ + now - start_) : common::never;
  return std::max(0.0, std::min(share > 0 ? left : estimate_ - (now - start_), end_ - now));
}

void Console::case_began(const reports::CaseRecord& record, Seconds now) {
  rows_[record.terminal] = {record.name};
  draw_rows(now);
}

void Console::step_began(const std::string& terminal, const std::string& text, Seconds now) {
  rows_[terminal].step = text;
  draw_rows(now);
}

void Console::case_finished(const reports::CaseRecord& record, Seconds now) {
  static const std::array<std::string, 4> labels = {"PASS ", "FAIL ", "ERROR", "SKIP "};
  rows_.erase(record.terminal);
  if (record.attempt == 1 && record.id < execution::first_suite_teardown_id) {
    ++finished_;
    work_done_ += plan_.case_of(record.id).profile.total_time;
  }
  const auto count =
      total_ ? fmt::format("{:>{}}/{}", finished_, std::to_string(*total_).size(), *total_) : std::to_string(finished_);
  const auto left =
      live_ || remaining(now) < 1 ? "" : fmt::format("; {} left", common::format_duration(std::round(remaining(now))));
  print(fmt::format("{} {} {:<{}}  {}  ({}{}{})", count,
                    coloured(labels.at(static_cast<size_t>(record.verdict)), record.verdict),
                    record.terminal.empty() ? "-" : one_line(record.terminal), name_width_, one_line(record.name),
                    common::format_duration(record.seconds),
                    record.attempt > 1 ? fmt::format(", attempt {}", record.attempt) : "", left));
  if (!record.message.empty()) print(fmt::format("{:{}} {}", "", count.size(), one_line(record.message)));
  draw_rows(now);
}

void Console::rig_event(const reports::RigEvent& event) {
  static const std::array<std::string, 5> labels = {"fault", "crash", "recovered", "withdrawn", "note"};
  print(fmt::format("  [{}] {}{}: {}", common::format_duration(event.time),
                    event.device.empty() ? "" : one_line(event.device) + " ",
                    labels.at(static_cast<size_t>(event.kind)), one_line(event.message)));
  draw_rows(event.time);
}

void Console::print(const std::string& line) {
  emit((rows_drawn_ > 0 ? fmt::format("\x1b[{}F\x1b[J", std::exchange(rows_drawn_, 0)) : "") + line + "\n");
}

void Console::draw_rows(Seconds now) {
  constexpr int most_rows = 16;
  const auto wall = std::chrono::steady_clock::now();
  if (!live_ ||
      (rows_drawn_ > 0 && plan_.rig && plan_.rig->twin_bench && wall - drawn_ < std::chrono::milliseconds(50)))
    return;
  drawn_ = wall;
  std::string text = "\x1b[?7l";  // Without wrapping, each row is one line to take back.
  int rows = 1;
  for (int lane = 0; lane <= plan_.plain_lane() && rows < most_rows; ++lane) {
    const auto name = plan_.terminal_of(lane) != nullptr ? plan_.terminal_of(lane)->name : "";
    const auto row = rows_.find(name);
    if (row == rows_.end() && name.empty()) continue;
    const auto doing = row == rows_.end() ? "idle" : one_line(row->second.name) + " > " + one_line(row->second.step);
    text += fmt::format("  {:<{}}  {}\n", one_line(name), name_width_, doing);
    ++rows;
  }
  print(text + fmt::format("  {} of rig time, about {} left\x1b[?7h", common::format_duration(std::round(now)),
                           common::format_duration(std::round(remaining(now)))));
  rows_drawn_ = rows;
}

std::string Console::coloured(const std::string& text, reports::Verdict verdict) const {
  constexpr std::array<int, 4> colours = {32, 31, 35, 33};
  if (!live_ || std::getenv("NO_COLOR") != nullptr) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", colours.at(static_cast<size_t>(verdict)), text);
}

}  // namespace app
