#pragma once

#include "control/search/regions.hpp"
#include "control/study.hpp"
#include "language/action.hpp"

namespace control {

struct Limit {
  size_t result = 0;
  Range allowed;
};

/// A `drive` or `search` step, checked. docs/controllers.md describes each setting.
struct Order {
  StudySource source;
  Study study;
  std::string description;  // Of the study, for workers.
  bool searches = false;
  std::vector<Range> ranges;      // Of each axis. One that is fixed has a single value.
  std::vector<size_t> free_axes;  // At most two: x and y of the unit square.
  std::vector<Point> listed;      // For a drive or a sweep, which need no method.
  Method method;
  std::string method_name;
  size_t budget = 1;
  Seconds time = common::never;
  bool stops_early = false;
  size_t objective = 0;
  std::vector<Limit> limits;  // The objective's comes first.
  Node written_limits;
  int side = 10;    // Of the heat maps, in regions.
  int repeats = 0;  // Of the worst case after a search, to show the noise.

  const std::vector<Axis>& axes() const { return study.model->axes; }
  const std::vector<Result>& results() const { return study.model->results; }
  /// Rounded to a millionth of each range or so, which keeps the steps that replay it readable.
  Point point_at(Spot spot) const;
  Spot spot_of(const Point& point) const;
  /// What it takes on devices. Simulations count as nothing.
  Seconds time_on_devices() const;
};

/// Throws Mistake.
Order read_order(const language::ControlStep& step);

}  // namespace control
