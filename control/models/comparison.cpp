#include <fmt/core.h>

#include <algorithm>

#include "control/fault_model.hpp"

namespace control {
namespace {

/// One step drives two systems, such as a design and its sampled version.
class ComparisonModel : public FaultModel {
 public:
  explicit ComparisonModel(const ModelSetup& setup) {
    const auto& first = setup.controllers[0];
    const auto& second = setup.controllers[1];
    const Seconds phase = first.timing.time_of(first.timing.phase);
    if (std::abs(second.timing.time_of(second.timing.phase) - phase) > 1e-9 * phase) {
      throw Mistake(setup.at.where(), fmt::format("'{}' and '{}' differ in their 'phase'", first.name, second.name));
    }
    const Range shared{std::max(first.desired.low, second.desired.low),
                       std::min(first.desired.high, second.desired.high)};
    if (shared.low >= shared.high) {
      throw Mistake(setup.at.where(), fmt::format("'{}' and '{}' share no desired values", first.name, second.name));
    }
    axes = {{"initial", shared}, {"final", shared}};
    results = standard_results();
    results.resize(standard_objectives);
    for (auto& result : results) result.name += "_diff";
    results.insert(results.end(), {{"mean_deviation"},
                                   {"max_deviation"},
                                   {"mean_abs_deviation"},
                                   {"max_abs_deviation"},
                                   {"range_exceeded", Result::Kind::flag},
                                   {"range_exceeded_first", Result::Kind::flag},
                                   {"range_exceeded_second", Result::Kind::flag}});
  }

  Stimulus stimulus(const Point& point, const Timing& timing) const override {
    return step_stimulus(point[0], point[1], timing);
  }

  Scores score(const Point& point, std::span<const Response> responses) const override {
    const auto first = standard_scores(responses[0]);
    const auto second = standard_scores(responses[1]);
    Scores scores;
    for (size_t i = 0; i < standard_objectives; ++i) {
      scores.push_back(std::isinf(first[i]) ? first[i] : std::abs(first[i] - second[i]));
    }
    const auto apart = distances(responses[0].actual, responses[1].actual);
    auto relative = apart;
    for (auto& each : relative) each = each == 0 ? 0 : each / (std::abs(point[1]) + each);
    scores.insert(scores.end(), {mean_of(relative), precision(relative, 0), mean_of(apart), precision(apart, 0),
                                 std::max(first.back(), second.back()), first.back(), second.back()});
    return scores;
  }

 private:
  /// At the samples of the first.
  static std::vector<double> distances(Samples first, Samples second) {
    std::vector<double> apart(first.size());
    for (size_t k = 0; k < first.size(); ++k) {
      const double place = static_cast<double>(k * (second.size() - 1)) / static_cast<double>(first.size() - 1);
      const auto before = std::min(static_cast<size_t>(place), second.size() - 2);
      apart[k] = std::abs(first[k] - std::lerp(second[before], second[before + 1], place - before));
    }
    return apart;
  }
};

}  // namespace

FaultModelKind comparison_model() {
  return {"comparison", {"initial", "final"}, make_model<ComparisonModel>, 2};
}

}  // namespace control
