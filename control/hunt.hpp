#pragma once

#include <deque>
#include <map>
#include <set>

#include "control/order.hpp"

namespace control {

struct Run {
  Point point;
  Scores scores;
};

bool is_past(const Limit& limit, const Scores& scores);

/// Says which points an order needs next, and takes their scores. What it finds does not depend on the order in which
/// they come, nor on whether they come from a worker or from before a resume.
class Hunt {
 public:
  /// `progress` is what `encode` gave for the runs that are already made.
  explicit Hunt(const Order& order, std::string_view progress = {});

  /// The points that can run now, side by side. Empty once it is over.
  std::vector<Point> wanted() const;
  void record(const std::vector<Point>& points, const std::vector<Scores>& scores);
  bool over() const { return asked_.empty(); }

  /// In the order in which the method asked for them.
  const std::vector<Run>& runs() const { return runs_; }
  /// By the objective. There must be a run.
  const Run& worst() const { return runs_[worst_]; }
  size_t recalled() const { return recalled_; }

  static std::string encode(const std::vector<Point>& points, const std::vector<Scores>& scores);

 private:
  void advance();
  void ask_method();
  void count(const Point& point, const Scores& scores);

  const Order& order_;
  std::optional<Proposer> proposer_;
  std::map<Point, Scores> known_;
  std::set<Point> counted_;
  std::deque<Point> asked_;      // And not yet answered.
  std::vector<double> answers_;  // For those that were asked together with them.
  std::vector<Run> runs_;
  size_t worst_ = 0;
  size_t recalled_ = 0;
  size_t repeats_in_a_row_ = 0;
  bool stopped_ = false;
};

}  // namespace control
