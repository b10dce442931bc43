#include "control/findings.hpp"

#include <fmt/core.h>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace control {
namespace {

std::string yaml_scalar(const std::string& text) {
  static const common::Regex plain(R"(\A-?[\w.+]([\w.+ -]*[\w.+])?\z)");
  if (plain.search(text)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

std::string yaml_of(const Node& node) {
  if (!node.is_list() && !node.is_map()) return yaml_scalar(node.text);
  std::vector<std::string> parts;
  parts.reserve(node.items.size() + node.entries.size());
  for (const auto& item : node.items) parts.push_back(yaml_of(item));
  for (const auto& entry : node.entries) parts.push_back(entry.key + ": " + yaml_of(entry.value));
  return fmt::format(fmt::runtime(node.is_list() ? "[{}]" : "{{{}}}"), common::join(parts));
}

std::string shown_score(const Result& result, double value) {
  if (result.kind == Result::Kind::flag) return value != 0 ? "true" : "false";
  return std::isinf(value) ? "infinite" : fmt::format("{:.6g}", value);
}

bool left_range(const Order& order, const Run& run) {
  const auto flag = order.study.find_result("range_exceeded");
  return flag && run.scores[*flag] != 0;
}

std::string breach_message(const Findings& findings) {
  const auto& controller = findings.order.study.controllers[findings.traces.size() - 1];
  const auto& trace = findings.traces.back();
  return fmt::format("{} left its physical range with {:.6g} after {:.6g} s at {}, and was sent its safe value",
                     controller.name, trace.back(), controller.timing.time_of(trace.size() - 1),
                     shown_point(findings.order, findings.shown.point));
}

std::string limit_message(const Findings& findings) {
  const auto& limit = *findings.broken;
  const auto& result = findings.order.results()[limit.result];
  const double value = findings.shown.scores[limit.result];
  const auto place = shown_point(findings.order, findings.shown.point);
  if (!result.meaning.empty()) return fmt::format("{} at {}", result.meaning, place);
  auto text = fmt::format("{} is {} at {}", result.name, shown_score(result, value), place);
  if (result.kind == Result::Kind::flag) return text;
  const bool above = value > limit.allowed.high;
  text +=
      fmt::format(", {} its limit of {}", above ? "above" : "below", above ? limit.allowed.high : limit.allowed.low);
  if (!std::isinf(value)) return text;
  const bool diverged = std::isinf(findings.shown.scores[0]) && !result.name.ends_with("_diff");
  return text + (diverged                                ? ": the loop diverged"
                 : result.name.starts_with("smoothness") ? ": the loop never came within its band"
                                                         : "");
}

std::string passing_message(const Findings& findings) {
  const auto& [point, scores] = findings.shown;
  const auto& results = findings.order.results();
  if (findings.order.searches) {
    const auto objective = findings.order.objective;
    return fmt::format("the worst {} is {} at {}", results[objective].name,
                       shown_score(results[objective], scores[objective]), shown_point(findings.order, point));
  }
  std::vector<std::string> parts;
  for (size_t i = 0; i < results.size(); ++i)
    parts.push_back(results[i].name + " " + shown_score(results[i], scores[i]));
  return common::join(parts);
}

std::vector<std::string> search_notes(const Findings& findings) {
  const auto& order = findings.order;
  const auto& runs = findings.runs;
  const auto count = [&](auto&& holds) { return std::count_if(runs.begin(), runs.end(), holds); };
  std::vector<std::string> notes = {fmt::format("{} runs", runs.size())};
  if (findings.broken != nullptr) {
    notes[0] = fmt::format("{} of {} went past it",
                           count([&](auto& run) { return is_past(*findings.broken, run.scores); }), notes[0]);
  }
  if (findings.recalled > 0) notes.push_back(fmt::format("{} were made before the resume", findings.recalled));
  if (findings.ran_out_of_time) notes.emplace_back("the time ran out");
  for (size_t i = 0; i < order.results().size(); ++i) {
    const auto& name = order.results()[i].name;
    if (name != "range_exceeded" && name != "unstable") continue;
    const auto flagged = count([&](auto& run) { return run.scores[i] != 0; });
    if (flagged > 0)
      notes.push_back(
          fmt::format("{} {}", flagged, name == "unstable" ? "ended far from the target" : "left the physical range"));
  }
  if (!findings.repeated.empty()) {
    std::vector<std::string> values;
    const auto result = findings.broken != nullptr ? findings.broken->result : order.objective;
    values.reserve(findings.repeated.size());
    for (const auto& scores : findings.repeated) values.push_back(shown_score(order.results()[result], scores[result]));
    notes.push_back("run again it gave " + common::join(values));
  }
  return notes;
}

}  // namespace

Findings::Findings(const Order& order, std::vector<Run> all) : order(order), runs(std::move(all)) {
  shown = worst_by(order.objective);
  for (const auto& limit : order.limits) {
    const auto excess = [&](const Run& run) {
      const double value = run.scores[limit.result];
      return std::max(value - limit.allowed.high, limit.allowed.low - value);
    };
    const auto& furthest =
        *std::max_element(runs.begin(), runs.end(), [&](auto& a, auto& b) { return excess(a) < excess(b); });
    if (!is_past(limit, furthest.scores)) continue;
    shown = furthest;
    broken = &limit;
    break;
  }
}

Findings::Findings(const Order& order, std::vector<Run> all, Point point, std::vector<Trace> cut_short)
    : order(order), runs(std::move(all)), shown{std::move(point)}, breached(true), traces(std::move(cut_short)) {}

const Run& Findings::worst_by(size_t result) const {
  return *std::max_element(runs.begin(), runs.end(),
                           [&](auto& a, auto& b) { return a.scores[result] < b.scores[result]; });
}

std::string Findings::message() const {
  auto text = breached ? breach_message(*this) : broken != nullptr ? limit_message(*this) : passing_message(*this);
  if (!order.searches) return text;
  return fmt::format("{} ({}). To replay: {}", text, common::join(search_notes(*this), "; "),
                     Replay(order).at(shown.point));
}

std::map<std::string, double> Findings::measurements() const {
  std::map<std::string, double> all;
  const auto& results = order.results();
  if (order.searches) {
    all["simulations"] = static_cast<double>(runs.size());
    const auto& point = breached ? shown.point : worst_by(order.objective).point;
    for (size_t i = 0; i < point.size(); ++i) all[order.axes()[i].name] = point[i];
  }
  for (size_t i = 0; i < results.size() && !breached; ++i) {
    const bool limited =
        std::any_of(order.limits.begin(), order.limits.end(), [&](auto& limit) { return limit.result == i; });
    if (!order.searches || limited || i == order.objective) all[results[i].name] = worst_by(i).scores[i];
  }
  all["range_exceeded"] =
      breached || std::any_of(runs.begin(), runs.end(), [&](auto& run) { return left_range(order, run); }) ? 1 : 0;
  return all;
}

Replay::Replay(const Order& order) : order(order) {
  Node names{.kind = Node::Kind::list};
  for (const auto& controller : order.study.controllers) names.items.push_back(Node::scalar(controller.name));
  before = fmt::format("drive: {{controller: {}, model: {}, at: {{",
                       yaml_of(names.items.size() == 1 ? names.items[0] : names), order.study.model_name);
  auto fixed = order.source.at;
  for (size_t i = 0; i < order.axes().size(); ++i) {
    const auto& axis = order.axes()[i];
    const bool varies =
        std::any_of(order.listed.begin(), order.listed.end(), [&](auto& point) { return point[i] != axis.range.low; });
    if (axis.range.low == axis.range.high && !varies) continue;
    axes.push_back(i);
    std::erase_if(fixed.entries, [&](auto& entry) { return entry.key == axis.name; });
  }
  after = (fixed.entries.empty() ? "" : ", ") + yaml_of(fixed).substr(1);
  after += order.written_limits.entries.empty() ? "}" : fmt::format(", limits: {}}}", yaml_of(order.written_limits));
}

std::string Replay::at(const Point& point) const {
  std::vector<std::string> parts;
  parts.reserve(axes.size());
  for (const auto i : axes) parts.push_back(fmt::format("{}: {}", order.axes()[i].name, point[i]));
  return before + common::join(parts) + after;
}

std::string shown_point(const Order& order, const Point& point) {
  std::vector<std::string> parts;
  for (const auto i : Replay(order).axes) parts.push_back(fmt::format("{} {}", order.axes()[i].name, point[i]));
  return common::join(parts);
}

}  // namespace control
