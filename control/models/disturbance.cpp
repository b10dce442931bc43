#include <algorithm>
#include <numbers>

#include "control/fault_model.hpp"

namespace control {
namespace {

/// The desired value is constant, and something is added to the plant's input.
class DisturbanceModel : public FaultModel {
 public:
  explicit DisturbanceModel(const ModelSetup& setup) : amplitude_(language::as_number(setup.at["amplitude"])) {
    const auto& at = setup.at;
    const auto& timing = setup.timing();
    if (const auto* fmu = std::get_if<Fmu>(&setup.controllers[0].system); fmu != nullptr && !fmu->disturbance) {
      throw Mistake(at.where(), "this controller's FMU has no input for a disturbance",
                    "name one as 'disturbance' under its 'signals'");
    }
    if (const auto* shape = at.find("shape")) {
      shape_ = static_cast<Shape>(as_choice(*shape, "shape", {"trapezoid", "pulse", "step", "sine", "constant"}));
    }
    duration_ = at.get("duration", as_positive_seconds, 1.0);
    plateau_ = at.get("plateau", as_seconds, duration_ / 2);
    if (shape_ == Shape::sine) frequency_hz_ = as_frequency(at["frequency_hz"], timing);
    if (ends()) check_duration(at, timing);

    const Range first_phase{0, timing.time_of(timing.phase)};
    axes = {{"start", shape_ == Shape::constant ? Range{} : first_phase, first_phase, false, true},
            {"desired", setup.desired()}};
    results = standard_results();
    if (begins()) results.insert(results.end(), {{"smoothness_pre"}, {"responsiveness_pre"}});
    if (ends()) results.insert(results.end(), {{"smoothness_post"}, {"responsiveness_post"}});
  }

  Stimulus stimulus(const Point& point, const Timing& timing) const override {
    Stimulus stimulus{std::vector(timing.samples(), point[1]), std::vector(timing.samples(), 0.0), point[1]};
    const double start = std::round(point[0] / timing.dt);
    for (size_t k = 0; k < timing.samples(); ++k) {
      stimulus.disturbance[k] = amplitude_ * height(static_cast<double>(k) - start, timing.dt);
    }
    return stimulus;
  }

  Scores score(const Point& point, std::span<const Response> responses) const override {
    const auto& response = responses[0];
    const auto& controller = response.controller;
    const Seconds dt = controller.timing.dt;
    auto scores = standard_scores(response);
    const auto add = [&](Samples part) {
      scores.push_back(smoothness(part, point[1], controller.smoothness_band));
      scores.push_back(responsiveness(part, point[1], controller.response_band, dt));
    };
    const auto start = static_cast<size_t>(std::llround(point[0] / dt));
    if (begins()) add(response.actual.first(start + 1));
    if (ends()) add(response.actual.subspan(start + std::llround(duration_ / dt) + 1));
    return scores;
  }

 private:
  enum class Shape { trapezoid, pulse, step, sine, constant };

  bool ends() const { return shape_ == Shape::trapezoid || shape_ == Shape::pulse; }
  bool begins() const { return ends() || shape_ == Shape::step; }

  void check_duration(const Settings& at, const Timing& timing) const {
    const double samples = std::round(duration_ / timing.dt);
    if (samples < (shape_ == Shape::pulse ? 1 : 2)) {
      throw Mistake(at.where("duration"), "the disturbance is too short for the samples to show it");
    }
    if (samples >= static_cast<double>(timing.phase)) {
      throw Mistake(at.where("duration"), "the disturbance might not end before the run does",
                    "make 'duration' shorter than the controller's 'phase'");
    }
    if (shape_ == Shape::trapezoid && plateau_ >= duration_) {
      throw Mistake(at.where("plateau"), "the plateau leaves no time for the ramps", "shorten it, or use a pulse");
    }
  }

  /// As a fraction of the amplitude, this many samples after the start.
  double height(double samples, Seconds dt) const {
    const double length = std::round(duration_ / dt);
    switch (shape_) {
      case Shape::trapezoid:
        return std::clamp(std::min(samples, length - samples) / ((duration_ - plateau_) / 2 / dt), 0.0, 1.0);
      case Shape::pulse:
        return samples >= 0 && samples < length ? 1 : 0;
      case Shape::step:
        return samples >= 0 ? 1 : 0;
      case Shape::sine:
        return samples >= 0 ? std::sin(2 * std::numbers::pi * frequency_hz_ * samples * dt) : 0;
      case Shape::constant:
        break;
    }
    return 1;
  }

  Shape shape_ = Shape::trapezoid;
  double amplitude_;
  Seconds duration_;
  Seconds plateau_;
  double frequency_hz_ = 0;
};

}  // namespace

FaultModelKind disturbance_model() {
  return {"disturbance",
          {"start", "desired", "shape", "amplitude", "duration", "plateau", "frequency_hz"},
          make_model<DisturbanceModel>};
}

}  // namespace control
