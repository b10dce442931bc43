#include <fmt/core.h>

#include "control/fault_model.hpp"

namespace control {
namespace {

/// The loop must ignore a change of the desired value within its deadband, and follow one beyond it.
/// A point is a step from `initial` to `final` or, with `sine` at 1, a sine about `initial` that reaches `final`.
class AllowedOscillationModel : public FaultModel {
 public:
  explicit AllowedOscillationModel(const ModelSetup& setup)
      : deadband_(setup.at.get("allowed_pct", language::as_positive, 1.0) / 100),
        stride_(setup.at.get("stride", language::as_positive, (setup.desired().high - setup.desired().low) / 20)),
        sweeps_sines_(setup.at.get("sines", language::as_flag, false)) {
    constexpr double most_strides = 10'000;
    if ((setup.desired().high - setup.desired().low) / stride_ > most_strides) {
      throw Mistake(setup.at.where("stride"), fmt::format("this makes more than {} strides", most_strides));
    }
    if (sweeps_sines_ || setup.at.find("sine") != nullptr) {
      const auto usual = Node::scalar("1", setup.at.where());
      const auto* given = setup.at.find("frequency_hz");
      frequency_hz_ = as_frequency(given != nullptr ? *given : usual, setup.timing());
    }
    axes = {{"initial", setup.desired()}, {"final", setup.desired()}, {"sine", {0, 0}, {0, 1}}};
    results = {{"violation", Result::Kind::objective,
                "the loop followed a change within its deadband, or ignored one beyond it"},
               {"mean_shift", Result::Kind::figure},
               {"reacted", Result::Kind::flag},
               {"unstable", Result::Kind::flag},
               {"range_exceeded", Result::Kind::flag}};
  }

  Stimulus stimulus(const Point& point, const Timing& timing) const override {
    return point[2] == 0 ? step_stimulus(point[0], point[1], timing)
                         : sine_stimulus(point[0], point[1] - point[0], frequency_hz_, timing);
  }

  Scores score(const Point& point, std::span<const Response> responses) const override {
    const auto& response = responses[0];
    const auto& timing = response.controller.timing;
    const double band = deadband_ * std::abs(point[0]);
    const double change = std::abs(point[1] - point[0]);
    const auto before = response.actual.subspan(timing.settle, timing.phase - timing.settle);
    const double shift = std::abs(mean_of(response.settled()) - mean_of(before));
    const bool is_step = point[2] == 0;
    const bool quiet =
        is_step ? shift <= band / 10
                : precision(response.settled(), point[0]) <= change && stability(response.settled()) <= change / 2;
    const bool should_be_quiet = change <= band * (1 + 1e-6);
    const bool unstable =
        is_step && !quiet && std::abs(response.actual.back() - point[1]) > 2 * deadband_ * std::abs(point[1]);
    const auto flag = [](bool set) { return set ? 1.0 : 0.0; };
    return {flag(quiet != should_be_quiet), shift, flag(!quiet), flag(unstable),
            flag(leaves_range(response.actual, response.controller.physical))};
  }

  std::optional<std::vector<Point>> sweep(const std::vector<Range>& ranges) const override {
    std::vector<Point> points;
    const auto tidy = [](double value) { return language::as_number(Node::scalar(fmt::format("{:.12g}", value))); };
    const auto [low, high] = ranges[0];
    const auto strides = static_cast<int>((high - low) / stride_ + 1e-9);
    for (int i = std::min(strides, 1); i <= strides; ++i) {
      const double initial = std::min(tidy(low + i * stride_), high);
      if (std::abs(initial) < 1e-9 * stride_) continue;  // No percentage of 0 is a change.
      const auto reach = [&](double share) { return tidy(initial * (1 + share)); };
      for (const double share : {deadband_, -deadband_, deadband_ + 0.01, -deadband_ - 0.01}) {
        if (ranges[1].contains(reach(share))) points.push_back({initial, reach(share), 0});
      }
      for (const double share : {deadband_, 2 * deadband_}) {
        const bool fits = ranges[1].contains(reach(share)) && ranges[1].contains(reach(-share));
        if (sweeps_sines_ && fits) points.push_back({initial, reach(share), 1});
      }
    }
    return points;
  }

 private:
  double deadband_;
  double stride_;
  bool sweeps_sines_;
  double frequency_hz_ = 1;
};

}  // namespace

FaultModelKind allowed_oscillation_model() {
  return {"allowed_oscillation",
          {"initial", "final", "sine", "allowed_pct", "stride", "sines", "frequency_hz"},
          make_model<AllowedOscillationModel>};
}

}  // namespace control
