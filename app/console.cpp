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

RunOutline outline_of(const execution::RunPlan& plan, const execution::RunLimits& limits) {
  RunOutline outline{.work_of = [&plan](int64_t id) { return plan.case_of(id).profile.total_time; }};
  if (plan.rig) {
    outline.where = plan.rig->name;
    outline.simulated = plan.rig->simulated;
    outline.virtual_clock = plan.rig->twin_bench.has_value();
    outline.terminals = plan.rig->terminal_names();
  }
  if (!limits.rounds) return outline;
  outline.total = *limits.rounds * std::ssize(plan.cases);
  outline.estimate = plan.estimate(*limits.rounds);
  for (const auto& planned : plan.cases) outline.work += planned.profile.total_time * *limits.rounds;
  return outline;
}

Console::Console(RunOutline outline, const execution::RunLimits& limits, int64_t finished, Seconds start)
    : outline_(std::move(outline)),
      estimate_(common::never),
      start_(start),
      end_(std::min(limits.start_until, limits.finish_by)),
      finished_(finished),
      live_(isatty(STDOUT_FILENO) != 0 &&
            std::string_view(std::getenv("TERM") != nullptr ? std::getenv("TERM") : "dumb") != "dumb") {
  const auto& total = outline_.total;
  if (total) {
    const double share_left = std::max(0.0, 1 - static_cast<double>(finished) / *total);
    estimate_ = outline_.estimate * share_left;
    work_total_ = outline_.work * share_left;
  }
  for (const auto& terminal : outline_.terminals) name_width_ = std::max(name_width_, terminal.size());
  const auto where = outline_.where.empty()
                         ? ""
                         : fmt::format(" on {}{}", one_line(outline_.where), outline_.simulated ? " (SIMULATED)" : "");
  const auto what = total ? fmt::format("{} case run{}", *total, *total == 1 ? "" : "s") : "round after round";
  print(fmt::format("Running {}{}, about {}{}", what, where, common::format_duration(remaining(start)),
                    finished > 0 ? fmt::format("; {} are done", finished) : ""));
}

void Console::lab_progressed(const actors::LabProgress& progress) {
  if (outline_.total) work_total_ += static_cast<double>(*progress.total - *outline_.total);
  outline_.total = progress.total;
}

void Console::nodes_changed(const std::vector<actors::NodeStatus>& nodes) {
  outline_.terminals.clear();
  for (const auto& node : nodes) {
    for (const auto& terminal : node.terminals) {
      const auto name = execution::name_in_lab(node.name, terminal);
      name_width_ = std::max(name_width_, name.size());
      node.up ? outline_.terminals.push_back(name) : static_cast<void>(rows_.erase(name));
    }
  }
}

// The estimate gives way to the pace measured so far as more of the work is done.
Seconds Console::remaining(Seconds now) const {
  const double share = work_total_ > 0 ? std::min(1.0, work_done_ / work_total_) : 0;
  const Seconds left = outline_.total ? (1 - share) * ((1 - share) * estimate_ + now - start_) : common::never;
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
    work_done_ += outline_.work_of(record.id);
  }
  const auto& total = outline_.total;
  const auto count =
      total ? fmt::format("{:>{}}/{}", finished_, std::to_string(*total).size(), *total) : std::to_string(finished_);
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
  if (!live_ || (rows_drawn_ > 0 && outline_.virtual_clock && wall - drawn_ < std::chrono::milliseconds(50))) return;
  drawn_ = wall;
  std::string text = "\x1b[?7l";  // Without wrapping, each row is one line to take back.
  int rows = 1;
  const auto& terminals = outline_.terminals;
  for (size_t lane = 0; lane <= terminals.size() && rows < most_rows; ++lane) {
    const auto name = lane < terminals.size() ? terminals[lane] : "";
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
