#include "control/fault_model.hpp"

namespace control {
namespace {

/// The desired value is `initial` in the first phase, and `final` in the second.
class StepModel : public FaultModel {
 public:
  explicit StepModel(const ModelSetup& setup) {
    axes = {{"initial", setup.desired()}, {"final", setup.desired()}};
    results = standard_results();
  }

  Stimulus stimulus(const Point& point, const Timing& timing) const override {
    return step_stimulus(point[0], point[1], timing);
  }
  Scores score(const Point& /*point*/, std::span<const Response> responses) const override {
    return standard_scores(responses[0]);
  }
};

}  // namespace

FaultModelKind step_model() {
  return {"step", {"initial", "final"}, make_model<StepModel>};
}

}  // namespace control
