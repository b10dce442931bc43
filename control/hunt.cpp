#include "control/hunt.hpp"

#include <cstring>

namespace control {

bool is_past(const Limit& limit, const Scores& scores) {
  return !limit.allowed.contains(scores[limit.result]);
}

Hunt::Hunt(const Order& order, std::string_view progress) : order_(order) {
  const size_t axes = order.axes().size();
  std::vector<double> row(axes + order.results().size());
  for (const size_t size = row.size() * sizeof(double); progress.size() >= size; progress.remove_prefix(size)) {
    std::memcpy(row.data(), progress.data(), size);
    known_.emplace(Point(row.begin(), row.begin() + axes), Scores(row.begin() + axes, row.end()));
  }
  recalled_ = known_.size();
  asked_.assign(order.listed.begin(), order.listed.end());
  if (order.method) {
    proposer_.emplace(order.method);
    ask_method();
  }
  advance();
}

std::string Hunt::encode(const std::vector<Point>& points, const std::vector<Scores>& scores) {
  std::string bytes;
  for (size_t i = 0; i < points.size(); ++i) {
    for (const auto* numbers : {&points[i], &scores[i]}) {
      bytes.append(reinterpret_cast<const char*>(numbers->data()), numbers->size() * sizeof(double));
    }
  }
  return bytes;
}

std::vector<Point> Hunt::wanted() const {
  std::vector<Point> points;
  std::set<Point> fresh;
  for (const auto& point : asked_) {
    if (runs_.size() + fresh.size() == order_.budget) break;
    if (!counted_.contains(point) && fresh.insert(point).second && !known_.contains(point)) points.push_back(point);
  }
  return points;
}

void Hunt::record(const std::vector<Point>& points, const std::vector<Scores>& scores) {
  for (size_t i = 0; i < points.size(); ++i) known_.emplace(points[i], scores[i]);
  advance();
}

void Hunt::advance() {
  while (!asked_.empty()) {
    const auto found = known_.find(asked_.front());
    if (found == known_.end()) return;
    asked_.pop_front();
    count(found->first, found->second);
    answers_.push_back(std::min(found->second[order_.objective], worst_possible));
    if (stopped_) return asked_.clear();
    if (!asked_.empty() || !proposer_) continue;
    proposer_->answer(std::exchange(answers_, {}));
    ask_method();
  }
}

void Hunt::ask_method() {
  for (const auto& spot : proposer_->wanted()) asked_.push_back(order_.point_at(spot));
}

void Hunt::count(const Point& point, const Scores& scores) {
  constexpr size_t most_repeats_in_a_row = 20'000;  // A tiny range may hold fewer points than the budget.
  if (!counted_.insert(point).second) {
    stopped_ = ++repeats_in_a_row_ == most_repeats_in_a_row;
    return;
  }
  repeats_in_a_row_ = 0;
  runs_.push_back({point, scores});
  if (scores[order_.objective] > worst().scores[order_.objective]) worst_ = runs_.size() - 1;
  const auto& limits = order_.limits;
  const bool fails = std::any_of(limits.begin(), limits.end(), [&](auto& limit) { return is_past(limit, scores); });
  stopped_ = runs_.size() == order_.budget || (fails && order_.stops_early);
}

}  // namespace control
