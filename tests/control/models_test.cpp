#include <catch2/catch.hpp>
#include <complex>
#include <numbers>

#include "tests/control/ordered.hpp"

using Catch::Contains;

TEST_CASE("a full step scores as an independent simulation says") {
  auto values = measured("drive: {controller: loop, model: step, at: {initial: 0, final: 1}}");
  CHECK(values["stability"] == Approx(0.0001566612716));
  CHECK(values["precision"] == Approx(0.0006630110834));
  CHECK(values["smoothness"] == Approx(0.05044182382));
  CHECK(values["responsiveness"] == 1.01);
  CHECK(values["steadiness"] == Approx(0.0006492171854));
  CHECK(values["range_exceeded"] == 0);
  CHECK(measured("drive: {controller: loop, model: step, at: {initial: 1, final: 0}}")["range_exceeded"] == 1);
}

TEST_CASE("a plant's step response is exact, however stiff it is") {
  control::Random random(5);
  for (int trial = 0; trial < 50; ++trial) {
    // (s + zero) / ((s + slow) (s + fast)), behind a dead time
    const double slow = 0.1 + random.fraction();
    const double fast = slow * std::pow(10, 1 + 5 * random.fraction());
    const double zero = 5 * random.fraction();
    control::Plant plant({fast, fast * zero}, {1, slow + fast, slow * fast}, 0.01, 3);
    for (int sample = 0; sample < 103; ++sample) plant.advance(1, 0);
    const double exact = zero / slow - fast * (zero - slow) / (slow * (fast - slow)) * std::exp(-slow) +
                         (zero - fast) / (fast - slow) * std::exp(-fast);
    CHECK(plant.output() == Approx(exact).margin(1e-8).epsilon(0));
  }
  control::Plant lead({2, 1}, {1, 1}, 0.5, 0);
  lead.advance(0.5, 0.5);
  CHECK(lead.output() == Approx(1 + std::exp(-0.5)));
  control::Plant gain({3}, {2}, 0.5, 0);
  gain.advance(1, 0);
  CHECK(gain.output() == 1.5);
}

TEST_CASE("a disturbance has each of its shapes") {
  const auto [shape, heights] = GENERATE(table<std::string, std::vector<double>>({
      {"trapezoid", {0, 0, 0.8, 2, 0.8, 0}},
      {"pulse", {0, 2, 2, 2, 2, 0}},
      {"step", {0, 2, 2, 2, 2, 2}},
      {"sine, frequency_hz: 0.5", {0, 0, 0.618034, 2, 0.618034, 0}},
      {"constant", {2, 2, 2, 2, 2, 2}},
  }));
  const auto order = order_of(
      "drive: {controller: loop, model: disturbance, at: {desired: 0.5, start: 3s, amplitude: 2, shape: " + shape +
      "}}");
  const auto stimulus = order.study.model->stimulus(order.listed[0], order.study.controllers[0].timing);
  std::vector<double> seen;
  for (const int sample : {299, 300, 310, 350, 390, 400}) seen.push_back(stimulus.disturbance[sample]);
  CHECK_THAT(seen, Catch::Approx(heights).margin(1e-6));
}

TEST_CASE("a sine's gain and phase are those of the transfer function, and are held against a Bode curve") {
  const auto loop = usual_controller("loop", "plant: {num: 1, den: [1, 0]}, pid: {kp: 4}");
  const double frequency = GENERATE(0.13, 0.7, 3.0);
  const auto closed = 0.04 / (std::polar(1.0, 2 * std::numbers::pi * frequency * 0.01) - 0.96);
  auto values = measured(fmt::format("drive: {{controller: loop, model: sine, at: {{offset: 0.5, frequency_hz: {}, "
                                     "bode: [[0.1, 0, 0], [10, -20, -90]]}}}}",
                                     frequency),
                         loop);
  const double decades = std::log10(frequency / 0.1);
  CHECK(values["gain"] == Approx(std::abs(closed)));
  CHECK(values["phase_deg"] == Approx(std::arg(closed) * 180 / std::numbers::pi));
  CHECK(values["gain_error_db"] == Approx(std::abs(20 * std::log10(std::abs(closed)) + 10 * decades)));
  CHECK(values["phase_error_deg"] == Approx(std::abs(values["phase_deg"] + 45 * decades)));
}

TEST_CASE("a comparison takes systems with different sample times") {
  const auto loops =
      linear_loop +
      R"(, fine: {plant: {num: [4], den: [1, 2, 4]}, desired: [0, 2], bands: {smoothness: 0.05, response: 0.03},
    pid: {kp: 1.5, ki: 1.8, kd: 0.4, tf: 0.05, period: 10ms}, timing: {dt: 2ms, phase: 10, settle: 6}})";
  CHECK(measured("drive: {controller: [loop, fine], model: comparison, at: {initial: 1, final: 0}}",
                 loops)["max_abs_deviation"] < 1e-9);
  const double between = measured("drive: {controller: [fine, loop], model: comparison, at: {initial: 0, final: 1}}",
                                  loops)["max_abs_deviation"];
  CHECK((between > 1e-6 && between < 1e-3));
}

TEST_CASE("the deadband sweep passes only a loop with that deadband") {
  const auto [deadband, sines, passes] = GENERATE(table<double, bool, bool>(
      {{5.5, false, true}, {5.5, true, true}, {0, false, false}, {4, false, false}, {8, false, false}}));
  const auto loop = usual_controller(
      "loop",
      fmt::format("plant: {{num: 1, den: [0.02, 1]}}, pid: {{kp: 1, ki: 40, setpoint_deadband_pct: {}}}", deadband));
  const auto order = order_of(
      fmt::format(
          "search: {{controller: loop, model: allowed_oscillation, at: {{allowed_pct: 5, stride: 0.25, sines: {}}}}}",
          sines),
      loop);
  const control::Findings findings(order, runs_of(order));
  CAPTURE(deadband, findings.message());
  CHECK(findings.runs.size() == (sines ? 20 : 14));
  CHECK(findings.failed() != passes);
}

TEST_CASE("a loop that blows up is past every limit") {
  const auto loop = usual_controller("loop", "plant: {num: 1, den: [1, 0]}, pid: {kp: 1e6}");
  for (const std::string objective : {"stability", "precision", "smoothness", "responsiveness", "steadiness"}) {
    const auto order = order_of(
        "drive: {controller: loop, model: step, at: {initial: 1, final: 0}, limits: {" + objective + ": 1e300}}", loop);
    CHECK_THAT(control::Findings(order, runs_of(order)).message(), Contains("the loop diverged"));
  }
}

TEST_CASE("mistakes in a controller are refused with their cause") {
  const auto [before, after, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"kp:", "pk:", "has no 'pk'"},
      {"num: [4]", "num: [4, 1, 1, 1]", "higher order"},
      {"den: [1, 2, 4]", "den: [0, 0]", "every coefficient is 0"},
      {"den: [1, 2, 4]", "den: [1e-300, -1e300]", "overflow"},
      {"settle: 6", "settle: 10", "no time is left"},
      {"dt: 0.01", "dt: 0.03", "not a whole number of samples"},
      {"dt: 0.01", "dt: 1e-9", "more than 1000000 samples"},
      {"dt: 0.01", "dt: 0", "above 0"},
      {"tf: 0.05", "u_min: 1, u_max: 1", "not above"},
      {"tf: 0.05", "period: 0", "shorter than one sample"},
      {"desired: [0, 1]", "desired: [0, 2]", "outside the physical"},
      {"plant:", "device: bored, plant:", "no device 'bored'"},
      {"plant: {num: [4], den: [1, 2, 4]}, pid: {kp: 1.5, ki: 1.8, kd: 0.4, tf: 0.05}", "device: board",
       "needs 'safe'"},
  }));
  auto loop = linear_loop;
  loop.replace(loop.find(before), before.size(), after);
  CHECK_THROWS_WITH(order_of("drive: {controller: loop, model: step, at: {initial: 0, final: 1}}", loop),
                    Contains(cause));
}

TEST_CASE("mistakes in a step are refused with their cause") {
  const auto [step, cause] = GENERATE(table<std::string, std::string>({
      {"drive: {controller: lop, model: step}", "no controller 'lop'"},
      {"drive: {controller: loop, model: ramp}", "no fault model 'ramp'"},
      {"drive: {controller: loop, model: comparison}", "takes two controllers"},
      {"drive: {controller: loop, model: step, at: {initial: 0}}", "needs 'final'"},
      {"drive: {controller: loop, model: step, at: {initial: 0, final: 2}}", "from 0 to 1"},
      {"drive: {controller: loop, model: step, at: {initial: 0, final: 1}, limits: {gain: 1}}", "has no 'gain'"},
      {"search: {controller: loop, model: step}", "needs an 'objective'"},
      {"search: {controller: loop, model: step, objective: range_exceeded}", "no objective"},
      {"search: {controller: loop, model: step, objective: precision, at: {initial: 0, final: 1}}",
       "nothing to search"},
      {"search: {controller: loop, model: step, objective: precision, over: {final: [1, 0]}}", "range is empty"},
      {"search: {controller: loop, model: step, objective: precision, budget: 3}", "too small"},
      {"search: {controller: loop, model: step, objective: precision, points: 3}", "only for 'method: regions'"},
      {"search: {controller: loop, model: step, objective: precision, method: regions, budget: 300}", "1004 runs"},
      {"search: {controller: loop, model: disturbance, objective: precision}", "needs 'amplitude'"},
      {"search: {controller: loop, model: disturbance, at: {amplitude: 1, duration: 10}}", "might not end"},
      {"search: {controller: loop, model: disturbance, at: {amplitude: 1, shape: sine, frequency_hz: 50}}",
       "cannot show"},
  }));
  CHECK_THROWS_WITH(order_of(step), Contains(cause));
}

TEST_CASE("a worker refuses a batch that makes no sense") {
  const auto order = order_of("drive: {controller: loop, model: step, at: {initial: 0, final: 1}}");
  control::Simulator simulator({});
  CHECK_THROWS_WITH(simulator.run({"{", {}}), Contains("cannot be read"));
  CHECK_THROWS_WITH(simulator.run({order.description, {{0}}}), Contains("outside its study"));
  CHECK_THROWS_WITH(simulator.run({order.description, {{0, NAN}}}), Contains("outside its study"));
  CHECK_THROWS_WITH(simulator.run({order.description, std::vector<control::Point>(10'000, {0, 1})}),
                    Contains("too large"));
  CHECK(simulator.run({order.description, {{0, 1}}}).scores.size() == 1);
}
