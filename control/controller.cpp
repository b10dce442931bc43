#include "control/controller.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace control {
namespace {

using language::as_number;

Timing read_timing(const Node& node) {
  const Settings settings(node, "'timing'", {"dt", "phase", "settle"});
  Timing timing{as_positive_seconds(settings["dt"])};
  timing.phase = as_samples(settings["phase"], timing.dt);
  timing.settle = as_samples(settings["settle"], timing.dt);
  if (timing.settled() >= timing.last()) {
    throw Mistake(settings.where("settle"), "no time is left to judge the settled loop",
                  "make 'settle' at least two samples shorter than 'phase'");
  }
  return timing;
}

std::vector<double> read_polynomial(const Node& node) {
  std::vector<double> coefficients;
  for (const auto* item : language::one_or_many(node)) {
    if (as_number(*item) != 0 || !coefficients.empty()) coefficients.push_back(as_number(*item));
  }
  if (coefficients.empty()) throw Mistake(node.where, "every coefficient is 0");
  if (coefficients.size() > Plant::highest_order + 1) {
    throw Mistake(node.where, fmt::format("the order is above {}", Plant::highest_order), "export it as an FMU");
  }
  return coefficients;
}

size_t read_delay(const Node& owner, Seconds dt) {
  return owner.find("delay") != nullptr ? as_samples(*owner.find("delay"), dt) : 0;
}

Plant read_plant(const Node& node, Seconds dt, size_t controller_delay) {
  const Settings settings(node, "a plant", {"num", "den", "delay"});
  const auto numerator = read_polynomial(settings["num"]);
  const auto denominator = read_polynomial(settings["den"]);
  if (numerator.size() > denominator.size()) {
    throw Mistake(settings.where("num"), "'num' has a higher order than 'den', as no real plant has",
                  "give both in descending powers of s");
  }
  Plant plant(numerator, denominator, dt, read_delay(node, dt) + controller_delay);
  if (!plant.finite()) throw Mistake(node.where, "this plant's numbers overflow within one sample");
  return plant;
}

PidLoop read_pid_loop(const Settings& controller, Seconds dt) {
  const Settings settings(
      controller["pid"], "a PID controller",
      {"kp", "ki", "kd", "tf", "u_min", "u_max", "anti_windup", "period", "delay", "setpoint_deadband_pct"});
  const auto as_period = [&](const Node& node) { return as_samples(node, dt); };
  const PidSettings pid{
      .kp = settings.get("kp", as_number, 0.0),
      .ki = settings.get("ki", as_number, 0.0),
      .kd = settings.get("kd", as_number, 0.0),
      .tf = settings.get("tf", as_seconds, 0.0),
      .output = {settings.get("u_min", as_number, -common::never), settings.get("u_max", as_number, common::never)},
      .anti_windup = settings.get("anti_windup", language::as_flag, false),
      .period = settings.get("period", as_period, size_t{1}),
      .deadband = settings.get("setpoint_deadband_pct", as_not_negative, 0.0) / 100};
  if (pid.output.low >= pid.output.high) throw Mistake(settings.where("u_max"), "'u_max' is not above 'u_min'");
  if (pid.period == 0) throw Mistake(settings.where("period"), "the period is shorter than one sample");
  return {read_plant(controller["plant"], dt, read_delay(controller["pid"], dt)), pid};
}

DeviceLoop read_device_loop(const Settings& settings, const Timing& timing) {
  constexpr Seconds usual_timeout = 2;
  constexpr Seconds least_usual_gap = 0.1;
  DeviceLoop loop{.timeout = settings.get("timeout", as_positive_seconds, usual_timeout + 2 * timing.dt)};
  if (const auto* plant = settings.find("plant")) {
    loop.plant = read_plant(*plant, timing.dt, 0);
    loop.safe = settings.get("safe", as_number, 0.0);
    const auto stops = [](const Node& node) { return as_choice(node, "choice", {"stop", "continue"}) == 0; };
    loop.stops_on_breach = settings.get("on_breach", stops, true);
    return loop;
  }
  // Nothing real is driven without knowing when to stop it, and how.
  loop.safe = as_number(settings["safe"]);
  language::as_range(settings["physical"]);
  loop.rest = settings.get("rest", as_seconds, timing.time_of(timing.settle));
  loop.gap = settings.get("gap", as_positive_seconds, std::max(least_usual_gap, 5 * timing.dt));
  return loop;
}

/// What it is called in messages, and the keys that only its kind has.
std::pair<std::string, std::vector<std::string>> kind_of_controller(const Node& node) {
  if (node.find("fmu") != nullptr) return {"a controller in an FMU", {"fmu", "signals", "parameters", "timeout"}};
  if (node.find("device") == nullptr) return {"a controller", {"plant", "pid", "fmu", "device"}};
  if (node.find("plant") == nullptr) return {"a real loop", {"device", "plant", "safe", "timeout", "rest", "gap"}};
  return {"a controller in lockstep", {"device", "plant", "safe", "timeout", "on_breach"}};
}

}  // namespace

Controller read_controller(const Node::Entry& entry) {
  auto [what, keys] = kind_of_controller(entry.value);
  keys.insert(keys.end(), {"timing", "bands", "desired", "physical", "description"});
  const Settings settings(entry.value, what, keys);
  Controller controller{entry.key, read_timing(settings["timing"])};
  const Settings bands(settings["bands"], "'bands'", {"smoothness", "response"});
  controller.smoothness_band = language::as_positive(bands["smoothness"]);
  controller.response_band = language::as_positive(bands["response"]);
  controller.desired = language::as_range(settings["desired"]);
  if (!std::isfinite(controller.desired.high - controller.desired.low)) {
    throw Mistake(settings.where("desired"), "the range is too wide to calculate with");
  }
  controller.physical = settings.get("physical", language::as_range, controller.physical);
  if (!controller.physical.contains(controller.desired.low) || !controller.physical.contains(controller.desired.high)) {
    throw Mistake(settings.where("desired"), "the desired range reaches outside the physical one");
  }
  if (settings.find("fmu") != nullptr) {
    controller.system = read_fmu(settings);
  } else if (settings.find("device") != nullptr) {
    controller.system = read_device_loop(settings, controller.timing);
  } else {
    controller.system = read_pid_loop(settings, controller.timing.dt);
  }
  return controller;
}

}  // namespace control
