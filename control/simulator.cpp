#include "control/simulator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "control/study.hpp"
#include "control/system.hpp"

namespace control {
namespace {

class PidSystem : public System {
 public:
  PidSystem(const PidLoop& loop, Seconds dt) : loop_(loop), dt_(dt) {}

  Trace respond(const Stimulus& stimulus) override {
    Plant plant = loop_.plant;
    Pid pid(loop_.pid, dt_);
    Trace actual(stimulus.desired.size());
    for (size_t k = 0; k < actual.size(); ++k) {
      const double output = actual[k] = plant.output();
      plant.advance(pid.update(stimulus.desired[k], output), stimulus.disturbance[k]);
    }
    return actual;
  }

 private:
  const PidLoop& loop_;
  Seconds dt_;
};

/// A device makes its runs through its own actor, since nothing here may wait for a link. This gives them in turn.
class RecordedSystem : public System {
 public:
  explicit RecordedSystem(std::span<const Trace>& unused) : unused_(unused) {}

  Trace respond(const Stimulus& stimulus) override {
    if (unused_.empty() || unused_[0].size() != stimulus.desired.size()) {
      throw SimulationError("the batch lacks a device's trace");
    }
    return std::exchange(unused_, unused_.subspan(1))[0];
  }

 private:
  std::span<const Trace>& unused_;
};

}  // namespace

struct Simulator::Bench {
  Bench(const std::string& text, const Options& options) : description(text) {
    const auto source = source_of(text);
    for (const auto& entry : source.controllers) {
      const bool portable = entry.value.find("fmu") == nullptr && entry.value.find("device") == nullptr;
      if (!portable && !options.trusts_sender) throw SimulationError("only loops written in YAML may run here");
    }
    study = read_study(source);
    for (const auto& controller : study.controllers) {
      if (const auto* loop = std::get_if<PidLoop>(&controller.system)) {
        systems.push_back(std::make_unique<PidSystem>(*loop, controller.timing.dt));
      } else if (const auto* fmu = std::get_if<Fmu>(&controller.system)) {
        systems.push_back(make_fmu_system(*fmu, controller.timing.dt, options.given_up));
      } else {
        systems.push_back(std::make_unique<RecordedSystem>(recorded));
      }
    }
  }

  void check(const Point& point) const {
    const auto& axes = study.model->axes;
    const auto fits = [](const Axis& axis, double value) { return axis.allowed.contains(value); };
    if (!std::equal(axes.begin(), axes.end(), point.begin(), point.end(), fits)) {
      throw SimulationError("a point of the batch lies outside its study");
    }
  }

  Scores run(const Point& point, std::vector<Trace>& traces) const {
    std::vector<Stimulus> stimuli(systems.size());
    std::vector<Response> responses;
    bool diverged = false;
    for (size_t i = 0; i < systems.size(); ++i) {
      stimuli[i] = study.model->stimulus(point, study.controllers[i].timing);
      const Samples actual = traces.emplace_back(systems[i]->respond(stimuli[i]));
      responses.push_back({study.controllers[i], stimuli[i], actual});
      diverged =
          diverged || leaves_range(actual, {std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()});
    }
    auto scores = study.model->score(point, responses);
    // Comparisons pass over what is not a number, so a loop that blew up could otherwise score well.
    for (size_t i = 0; i < scores.size(); ++i) {
      const bool is_flag = study.model->results[i].kind == Result::Kind::flag;
      if (std::isnan(scores[i]) || (diverged && !is_flag)) scores[i] = common::never;
    }
    return scores;
  }

  std::string description;
  Study study;
  std::span<const Trace> recorded;
  std::vector<std::unique_ptr<System>> systems;
};

Simulator::Simulator(Options options) : options_(std::move(options)) {}
Simulator::~Simulator() = default;

BatchResult Simulator::run(const Batch& batch) {
  if (!bench_ || bench_->description != batch.study) {
    bench_.reset();
    bench_ = std::make_unique<Bench>(batch.study, options_);
  }
  size_t samples = 0;
  for (const auto& controller : bench_->study.controllers) samples += controller.timing.samples() * batch.points.size();
  if (samples > 8 * most_samples) throw SimulationError("the batch is too large");
  bench_->recorded = batch.recorded;
  BatchResult result;
  for (const auto& point : batch.points) {
    bench_->check(point);
    result.scores.push_back(bench_->run(point, result.traces));
    if (!batch.wants_traces) result.traces.clear();
  }
  return result;
}

}  // namespace control
