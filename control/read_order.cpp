#include <fmt/core.h>

#include "common/text.hpp"
#include "control/order.hpp"

namespace control {
namespace {

using language::as_integer;

constexpr int usual_budget = 300;
constexpr int largest_budget = 200'000;

class OrderReader {
 public:
  explicit OrderReader(const language::ControlStep& step) : step_(step), arguments_(step.arguments) {}

  Order read() {
    const Node none{.kind = Node::Kind::map, .where = arguments_.where};
    order_.source = {step_.controllers, *find("model"), find("at") != nullptr ? *find("at") : none};
    order_.study = read_study(order_.source);
    order_.description = describe(order_.source);
    order_.searches = step_.searches;
    order_.written_limits = find("limits") != nullptr ? *find("limits") : none;
    read_ranges(find("over") != nullptr ? *find("over") : none);
    read_limits();
    if (step_.searches) {
      read_search();
    } else {
      order_.listed = {order_.point_at({})};
    }
    return std::move(order_);
  }

 private:
  const Node* find(std::string_view key) const { return arguments_.find(key); }
  int integer(std::string_view key, int least, int most, int otherwise) const {
    return find(key) != nullptr ? as_integer(*find(key), least, most) : otherwise;
  }

  static double value_on(const Axis& axis, const Node& node, Range allowed) {
    const double value = axis.is_time ? as_seconds(node) : language::as_number(node);
    const double slack = 1e-12 * (allowed.high - allowed.low);  // A range may be a product of samples and dt.
    if (value >= allowed.low - slack && value <= allowed.high + slack)
      return std::clamp(value, allowed.low, allowed.high);
    throw Mistake(node.where, fmt::format("'{}' must be from {:g} to {:g} here", axis.name, allowed.low, allowed.high));
  }

  void read_ranges(const Node& written) {
    std::vector<std::string> variable;
    for (const auto& axis : order_.axes()) {
      if (axis.range.low < axis.range.high) variable.push_back(axis.name);
    }
    const Settings over(written, "'over'", variable);
    for (const auto& axis : order_.axes()) {
      auto range = axis.range;
      const auto* fixed = order_.source.at.find(axis.name);
      if (const auto* given = over.find(axis.name)) {
        if (fixed != nullptr) throw Mistake(given->where, fmt::format("'{}' is fixed under 'at' too", axis.name));
        if (given->items.size() != 2) language::as_range(*given);
        range = {value_on(axis, given->items[0], axis.allowed), value_on(axis, given->items[1], axis.allowed)};
        if (range.low >= range.high) throw Mistake(given->where, "the range is empty", "give the lower number first");
      }
      if (fixed != nullptr) range.low = range.high = value_on(axis, *fixed, axis.allowed);
      if (range.low < range.high) {
        if (!step_.searches) throw Mistake(order_.source.at.where, fmt::format("'at' needs '{}'", axis.name));
        order_.free_axes.push_back(order_.ranges.size());
      }
      order_.ranges.push_back(range);
    }
  }

  void read_limits() {
    std::vector<std::string> names;
    for (const auto& result : order_.results()) names.push_back(result.name);
    const Settings limits(order_.written_limits, "'limits' of the " + order_.study.model_name + " model", names);
    for (const auto& [name, where, value] : order_.written_limits.entries) {
      const auto index = std::find(names.begin(), names.end(), name) - names.begin();
      auto& allowed = order_.limits.emplace_back(Limit{static_cast<size_t>(index)}).allowed;
      if (order_.results()[index].kind == Result::Kind::flag) {
        allowed.low = allowed.high = language::as_flag(value) ? 1 : 0;
      } else {
        const bool is_time = name.starts_with("responsiveness");
        allowed = value.is_list() ? language::as_range(value)
                                  : Range{-common::never, is_time ? as_seconds(value) : language::as_number(value)};
      }
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (!order_.results()[i].meaning.empty() && limits.find(names[i]) == nullptr)
        order_.limits.push_back({i, {0, 0}});
    }
  }

  void read_objective() {
    std::vector<std::string> names;
    std::vector<size_t> indices;
    for (size_t i = 0; i < order_.results().size(); ++i) {
      if (order_.results()[i].kind != Result::Kind::objective) continue;
      names.push_back(order_.results()[i].name);
      indices.push_back(i);
    }
    auto& limits = order_.limits;
    const auto is_objective = [&](const Limit& limit) {
      return std::count(indices.begin(), indices.end(), limit.result) > 0;
    };
    if (const auto* name = find("objective")) {
      order_.objective = indices[as_choice(*name, "objective", names)];
    } else if (std::count_if(limits.begin(), limits.end(), is_objective) == 1) {
      order_.objective = std::find_if(limits.begin(), limits.end(), is_objective)->result;
    } else {
      throw Mistake(arguments_.where, "'search' needs an 'objective'", common::suggest("", names));
    }
    std::stable_partition(limits.begin(), limits.end(), [&](auto& limit) { return limit.result == order_.objective; });
  }

  void read_search() {
    if (order_.free_axes.empty()) {
      throw Mistake(order_.source.at.where, "'at' fixes every axis, so there is nothing to search", "use 'drive'");
    }
    read_objective();
    order_.side = integer("regions", 1, 50, order_.side);
    if (const auto* time = find("time")) order_.time = language::as_duration(*time);
    if (const auto* flag = find("stop_early")) order_.stops_early = language::as_flag(*flag);
    const bool real = std::any_of(order_.study.controllers.begin(), order_.study.controllers.end(), [](auto& each) {
      const auto* loop = std::get_if<DeviceLoop>(&each.system);
      return loop != nullptr && !loop->plant;
    });
    order_.repeats = integer("repeats", 0, 100, real ? 3 : 0);
    if (auto points = order_.study.model->sweep(order_.ranges)) return read_sweep(std::move(*points));

    const std::vector<std::string> methods = {"scout", "direct", "regions"};
    order_.method_name = methods[find("method") != nullptr ? as_choice(*find("method"), "method", methods) : 0];
    const uint64_t seed = integer("seed", 0, INT32_MAX, 1);
    if (order_.method_name == "regions") return read_regions(seed);
    refuse_any({"points", "exploration", "refine", "rank_by", "refine_with"}, "is only for 'method: regions'");
    read_budget(corners.size() + 1, usual_budget, "the corners and one run inside them take");
    // Finer maps would be mostly empty.
    if (find("regions") == nullptr) order_.side = std::clamp(static_cast<int>(std::sqrt(order_.budget / 3)), 2, 10);
    if (order_.method_name == "scout") {
      order_.method = [seed](const Evaluate& evaluate) { scout(evaluate, seed); };
    } else {
      // On a single axis, many of its spots come to the same point and cost nothing.
      order_.method = [](const Evaluate& evaluate) { divide_rectangles(evaluate, largest_budget); };
    }
  }

  void read_sweep(std::vector<Point> points) {
    refuse_any({"method", "seed", "points", "exploration", "refine", "rank_by", "refine_with"},
               fmt::format("means nothing to the {} model, which is swept", order_.study.model_name));
    if (points.empty()) throw Mistake(arguments_.where, "the sweep has no point within these ranges");
    read_budget(points.size(), points.size(), "the sweep takes");
    order_.method_name = "sweep";
    order_.budget = points.size();
    order_.listed = std::move(points);
  }

  void read_regions(uint64_t seed) {
    RegionSearch search{.side = order_.side};
    search.points = integer("points", 1, 1000, search.points);
    const auto choice = [&](const char* key, const std::vector<std::string>& names) {
      return find(key) != nullptr ? as_choice(*find(key), "choice", names) : 0;
    };
    search.adaptive = choice("exploration", {"adaptive", "random"}) == 0;
    search.ranks_by_mean = choice("rank_by", {"worst", "mean"}) == 1;
    search.refiner =
        static_cast<RegionSearch::Refiner>(choice("refine_with", {"surrogate", "annealing", "local", "direct"}));
    if (const auto* refine = find("refine"); refine != nullptr && !refine->is_scalar()) {
      for (const auto* place : language::one_or_many(*refine)) search.chosen.push_back(read_spot(*place));
    } else {
      search.refined = integer("refine", 0, search.side * search.side, 1);
    }
    if (search.exploring_runs() > largest_budget) {
      throw Mistake(arguments_.where, fmt::format("exploring would take more than {} runs", largest_budget));
    }
    read_budget(search.exploring_runs(), std::min<size_t>(search.runs(), largest_budget),
                "exploring the regions takes");
    order_.budget = std::min(order_.budget, search.runs());
    order_.method = [search, seed](const Evaluate& evaluate) { search.run(evaluate, seed); };
  }

  Spot read_spot(const Node& node) const {
    std::vector<std::string> names;
    for (const auto index : order_.free_axes) names.push_back(order_.axes()[index].name);
    const Settings place(node, "a point in the region to refine", names);
    auto point = order_.point_at({});
    for (const auto index : order_.free_axes) {
      const auto& axis = order_.axes()[index];
      point[index] = value_on(axis, place[axis.name], order_.ranges[index]);
    }
    return order_.spot_of(point);
  }

  void read_budget(size_t least, size_t usual, std::string_view who_takes) {
    order_.budget = integer("budget", 1, largest_budget, static_cast<int>(usual));
    if (order_.budget >= least) return;
    throw Mistake(find("budget")->where, fmt::format("the budget is too small: {} {} runs", who_takes, least));
  }

  void refuse_any(const std::vector<std::string>& keys, std::string_view reason) const {
    for (const auto& key : keys) {
      if (const auto* value = find(key)) throw Mistake(value->where, fmt::format("'{}' {}", key, reason));
    }
  }

  const language::ControlStep& step_;
  const Node& arguments_;
  Order order_;
};

}  // namespace

Order read_order(const language::ControlStep& step) {
  return OrderReader(step).read();
}

}  // namespace control
