#pragma once

#include <functional>
#include <memory>
#include <span>

#include "control/objectives.hpp"

namespace control {

/// One of the numbers that choose a stimulus.
struct Axis {
  std::string name;
  Range range;  // Searched unless a step says otherwise. If it is one value, that is the default.
  Range allowed = range;
  bool logarithmic = false;
  bool is_time = false;
};

/// One of the numbers that a run gives.
struct Result {
  enum class Kind { objective, figure, flag };  // An objective is worse the larger it is, and can be searched.

  std::string name;
  Kind kind = Kind::objective;
  std::string meaning = {};  // For an objective that must be 0 unless a step gives it a limit: what more means.
};

/// A family of stimuli, and how the answer to one is scored.
class FaultModel {
 public:
  virtual ~FaultModel() = default;

  virtual Stimulus stimulus(const Point& point, const Timing& timing) const = 0;
  /// `responses` has one for each controller.
  virtual Scores score(const Point& point, std::span<const Response> responses) const = 0;
  /// For a model that is swept instead of searched: its points within these ranges of its axes.
  virtual std::optional<std::vector<Point>> sweep(const std::vector<Range>& /*ranges*/) const { return std::nullopt; }

  std::vector<Axis> axes;
  std::vector<Result> results;
};

/// What a fault model is made from.
struct ModelSetup {
  const Settings& at;
  const std::vector<Controller>& controllers;

  const Timing& timing() const { return controllers[0].timing; }
  Range desired() const { return controllers[0].desired; }
};

/// Declares a fault model. Parsing, checking, searching and the report all come from here.
struct FaultModelKind {
  std::string name;
  std::vector<std::string> keys;  // Its axes and its other settings: all that `at` may hold.
  std::function<std::unique_ptr<const FaultModel>(const ModelSetup&)> make;  // Throws Mistake.
  size_t controllers = 1;
};

const std::vector<FaultModelKind>& fault_model_kinds();

// One file each, under models/. `fault_model_kinds` lists them.
FaultModelKind step_model();
FaultModelKind disturbance_model();
FaultModelKind comparison_model();
FaultModelKind sine_model();
FaultModelKind allowed_oscillation_model();

template <class Model>
std::unique_ptr<const FaultModel> make_model(const ModelSetup& setup) {
  return std::make_unique<Model>(setup);
}

// ---- what several models share

/// The names of `standard_scores`.
std::vector<Result> standard_results();
/// From `initial` to `final` between the two phases.
Stimulus step_stimulus(double initial, double final, const Timing& timing);
Stimulus sine_stimulus(double offset, double amplitude, double frequency_hz, const Timing& timing);
/// A frequency that the controller's samples can show. Throws Mistake.
double as_frequency(const Node& node, const Timing& timing);

}  // namespace control
