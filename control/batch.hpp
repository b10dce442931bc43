#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Work for a simulation worker. Both types hold only texts and numbers, so that they can go to another machine.
namespace control {

/// A value for each of a fault model's axes.
using Point = std::vector<double>;
/// A value for each of a fault model's results.
using Scores = std::vector<double>;
/// The actual value at each sample of a run.
using Trace = std::vector<double>;

struct Batch {
  std::string study;  // From `describe`.
  std::vector<Point> points;
  std::vector<Trace> recorded;  // For each point, what each controller on a device did.
  bool wants_traces = false;
  bool portable = false;  // Any machine can run it: all its controllers are written in YAML.
};

struct BatchResult {
  std::vector<Scores> scores;  // For each point.
  std::vector<Trace> traces;   // If wanted: for each point, those of each controller.
  uint32_t workers = 1;        // How many such batches can run at once.
};

template <class Inspector>
typename Inspector::result_type inspect(Inspector& visit, Batch& batch) {
  return visit(batch.study, batch.points, batch.recorded, batch.wants_traces, batch.portable);
}

template <class Inspector>
typename Inspector::result_type inspect(Inspector& visit, BatchResult& result) {
  return visit(result.scores, result.traces, result.workers);
}

}  // namespace control
