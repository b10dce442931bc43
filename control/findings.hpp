#pragma once

#include <functional>

#include "control/hunt.hpp"

namespace control {

/// What a `drive` or `search` step came to.
struct Findings {
  /// Chooses the run to show: the furthest past the first limit that any run is past, or else the worst.
  Findings(const Order& order, std::vector<Run> all);
  /// A device left the physical range at `point`, and was stopped.
  Findings(const Order& order, std::vector<Run> all, Point point, std::vector<Trace> cut_short);

  bool failed() const { return breached || broken != nullptr; }
  /// For the step's log, and its case if it failed.
  std::string message() const;
  std::map<std::string, double> measurements() const;
  /// The run with the largest value of a result. There must be a run.
  const Run& worst_by(size_t result) const;

  const Order& order;
  std::vector<Run> runs;
  Run shown;  // It has no scores after a breach.
  const Limit* broken = nullptr;
  bool breached = false;
  std::vector<Trace> traces;     // Of `shown`, for each controller.
  std::vector<Scores> repeated;  // Of `shown`, run again.
  bool ran_out_of_time = false;
  size_t recalled = 0;
};

/// The `drive` step for a point, as YAML on one line: `before`, the free axes, and `after`.
struct Replay {
  explicit Replay(const Order& order);
  std::string at(const Point& point) const;

  const Order& order;
  std::vector<size_t> axes;  // Those that vary from run to run.
  std::string before;
  std::string after;
};

/// "initial 0.2, final 0.7"
std::string shown_point(const Order& order, const Point& point);

/// Files for the reports, by name: study.json, which report.html draws, and CSV tables. `mask` is given the user's
/// texts.
std::map<std::string, std::string> files_of(const Findings& findings,
                                            const std::function<std::string(const std::string&)>& mask);

}  // namespace control
