#include <algorithm>
#include <complex>
#include <numbers>

#include "control/fault_model.hpp"
#include "control/linear_algebra.hpp"

namespace control {
namespace {

/// The desired value swings about an offset. The objectives refer to the offset, so that they show resonance.
class SineModel : public FaultModel {
 public:
  explicit SineModel(const ModelSetup& setup) {
    const auto& timing = setup.timing();
    const auto desired = setup.desired();
    amplitude_ = setup.at.get("amplitude", language::as_positive, (desired.high - desired.low) / 10);
    // From one cycle in the settled window to ten samples a cycle.
    const double one_cycle = 1 / timing.time_of(timing.samples() - timing.settled());
    const double highest = 0.1 / timing.dt;
    axes = {{"frequency_hz", {std::min(one_cycle, highest / 10), highest}, {one_cycle / 100, 0.499 / timing.dt}, true},
            {"offset", desired}};
    results = standard_results();
    results.insert(results.end(), {{"gain"}, {"phase_deg", Result::Kind::figure}});
    if (const auto* bode = setup.at.find("bode")) {
      read_bode(*bode, timing);
      axes[0].range = axes[0].allowed = {bode_.front().frequency_hz, bode_.back().frequency_hz};
      results.insert(results.end(), {{"gain_error_db"}, {"phase_error_deg"}});
    }
  }

  Stimulus stimulus(const Point& point, const Timing& timing) const override {
    return sine_stimulus(point[1], amplitude_, point[0], timing);
  }

  Scores score(const Point& point, std::span<const Response> responses) const override {
    auto scores = standard_scores(responses[0]);
    const auto swing = fit(responses[0], point[0]) / amplitude_;
    const double phase_deg = std::arg(swing) * 180 / std::numbers::pi;
    scores.insert(scores.end(), {std::abs(swing), phase_deg});
    if (bode_.empty()) return scores;
    const auto wanted = expected(point[0]);
    scores.push_back(std::abs(20 * std::log10(std::abs(swing)) - wanted.gain_db));
    scores.push_back(std::abs(std::remainder(phase_deg - wanted.phase_deg, 360)));
    return scores;
  }

 private:
  struct BodePoint {
    double frequency_hz = 0;
    double gain_db = 0;
    double phase_deg = 0;
  };

  void read_bode(const Node& node, const Timing& timing) {
    for (const auto& row : language::as_list(node)) {
      if (row.items.size() != 3) throw Mistake(row.where, "expected three numbers: [Hz, gain in dB, phase in degrees]");
      const double frequency = as_frequency(row.items[0], timing);
      if (!bode_.empty() && frequency <= bode_.back().frequency_hz) {
        throw Mistake(row.where, "this frequency is not above the one before");
      }
      bode_.push_back({frequency, language::as_number(row.items[1]), language::as_number(row.items[2])});
    }
    if (bode_.empty()) throw Mistake(node.where, "the curve has no points");
  }

  /// The curve is straight between its points, as drawn over a logarithmic frequency.
  BodePoint expected(double frequency_hz) const {
    const auto above = std::find_if(bode_.begin(), bode_.end() - 1,
                                    [&](const BodePoint& each) { return each.frequency_hz >= frequency_hz; });
    if (above == bode_.begin()) return *above;
    const auto& below = *(above - 1);
    const double part =
        std::log(frequency_hz / below.frequency_hz) / std::log(above->frequency_hz / below.frequency_hz);
    return {frequency_hz, std::lerp(below.gain_db, above->gain_db, part),
            std::lerp(below.phase_deg, above->phase_deg, part)};
  }

  /// The settled window's swing at this frequency. A fit needs no whole number of cycles, unlike a Fourier sum.
  static std::complex<double> fit(const Response& response, double frequency_hz) {
    const auto& timing = response.controller.timing;
    std::vector<double> waves;
    for (size_t k = timing.settled(); k < timing.samples(); ++k) {
      const double angle = 2 * std::numbers::pi * frequency_hz * timing.time_of(k);
      waves.insert(waves.end(), {std::sin(angle), std::cos(angle), 1});
    }
    const auto weights = least_squares(waves, {response.settled().begin(), response.settled().end()});
    return {weights[0], weights[1]};
  }

  double amplitude_;
  std::vector<BodePoint> bode_;
};

}  // namespace

FaultModelKind sine_model() {
  return {"sine", {"frequency_hz", "offset", "amplitude", "bode"}, make_model<SineModel>};
}

}  // namespace control
