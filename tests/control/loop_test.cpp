#include <catch2/catch.hpp>

#include "control/loop_session.hpp"
#include "tests/control/ordered.hpp"
#include "tests/firmware/simulated_uno.hpp"

using Catch::Contains;
using Lines = std::vector<std::string>;

namespace {

const std::string brief_setting =
    "timing: {dt: 0.02, phase: 2, settle: 1}, bands: {smoothness: 0.05, response: 0.03}, desired: [0, 1]";
const std::string in_lockstep = "device: board, plant: {num: [4], den: [1, 2, 4]}, safe: 0.25";
const std::string wholly_real = "device: board, safe: 0.25, rest: 0, physical: [-1, 1]";

control::Order brief_order(const std::string& system,
                           const std::string& model = "step, at: {initial: 0.3, final: 0.6}") {
  return order_of("drive: {controller: loop, model: " + model + "}", "loop: {" + system + ", " + brief_setting + "}");
}

control::LoopSession session_of(const control::Order& order) {
  const auto& controller = order.study.controllers[0];
  const control::LoopRun run{std::get<control::DeviceLoop>(controller.system), controller.timing, controller.physical,
                             order.study.model->stimulus(order.listed[0], controller.timing)};
  return {std::make_shared<control::LoopRun>(run), 7, 0};
}

/// The PID firmware on an emulated Uno, whose D9 charges a capacitor that A0 measures.
struct UnoInTheLoop {
  /// Until the session is done, or for this long.
  void converse(control::LoopSession& session, double duration = 60) {
    for (const double end = uno.now() + duration; !session.done() && uno.now() < end; session.tick(uno.now())) {
      for (const auto& line : session.take_lines()) uno.send(line + "\n");
      unfinished += run(0.001);
      for (size_t at = 0; (at = unfinished.find('\n')) != std::string::npos; unfinished.erase(0, at + 1)) {
        CHECK(session.received(unfinished.substr(0, at), uno.now()));
      }
    }
  }

  std::string run(double duration) {
    charge = std::lerp(uno.pwm_output(), charge, std::exp(-duration / 0.5));
    uno.set_analog_input(charge);
    return uno.run(duration);
  }

  SimulatedUno uno{SimulatedUno::blank_eeprom(), PID_ELF};
  double charge = 0;
  std::string unfinished;
};

double furthest_apart(const control::Trace& one, const control::Trace& other) {
  REQUIRE(one.size() == other.size());
  double furthest = 0;
  for (size_t k = 0; k < one.size(); ++k) furthest = std::max(furthest, std::abs(one[k] - other[k]));
  return furthest;
}

}  // namespace

TEST_CASE("the firmware on an emulated Uno follows its design in lockstep") {
  const std::string model = "disturbance, at: {desired: 0.9, start: 1.5, amplitude: 0.4}";
  UnoInTheLoop bench;
  bench.run(0.01);
  CHECK(bench.uno.ask("GAINS 3 2.5 0.8 0.05 -0.2 1.1\nSTEP 0 1 0\nGAINS 1\n") == "OK\nERROR\nERROR\n");
  auto session = session_of(brief_order(in_lockstep, model));
  bench.converse(session);
  REQUIRE((session.done() && !session.failure()));
  const auto design = brief_order(
      "plant: {num: [4], den: [1, 2, 4]}, pid: {kp: 3, ki: 2.5, kd: 0.8, tf: 0.05, u_min: -0.2, u_max: 1.1, "
      "anti_windup: true}",
      model);
  CHECK(furthest_apart(session.trace(), trace_of(design)) < 1e-5);
}

TEST_CASE("the firmware on an emulated Uno runs a real loop, and is left at its safe value") {
  UnoInTheLoop bench;
  bench.run(0.01);
  auto session = session_of(brief_order(wholly_real));
  bench.converse(session);
  REQUIRE((session.done() && !session.failure()));
  const auto design = brief_order("plant: {num: 1, den: [0.5, 1]}, pid: {kp: 1.5, ki: 1.8, kd: 0.4, tf: 0.05}");
  CHECK(furthest_apart(session.trace(), trace_of(design)) < 0.01);
  CHECK(bench.uno.pwm_output() == Approx(0.25).margin(0.001));
}

TEST_CASE("the firmware goes safe by itself when the host falls silent, and stays so") {
  UnoInTheLoop bench;
  bench.run(0.01);
  auto session = session_of(brief_order(wholly_real));
  bench.converse(session, 0.1);
  CHECK_THAT(bench.run(0.5), !Contains("SAFE"));
  CHECK(bench.uno.pwm_output() > 0.3);
  CHECK_THAT(bench.run(0.6), Catch::EndsWith("SAFE\n"));
  CHECK(bench.uno.ask("SET 9 1 0\n", 0.05).empty());
  CHECK(bench.uno.pwm_output() == Approx(0.25).margin(0.001));
}

TEST_CASE("a run that goes wrong ends with its cause and the safe value") {
  const auto [system, said, cause, of_the_rig] = GENERATE(table<std::string, Lines, std::string, bool>({
      {in_lockstep, {"READY 6"}, "did not answer RESET", false},
      {in_lockstep, {"READY 7", "U 0 1"}, "said nothing for 2 s at sample 2", false},
      {in_lockstep, {"READY 7", "U 0 1", "U 0 1"}, "sample 0 where 1 was due", false},
      {in_lockstep, {"READY 7", "U 0 nan"}, "'U 0 nan'", false},
      {in_lockstep, {"READY 7", "U 0 1,5"}, "'U 0 1,5'", false},
      {wholly_real, {"READY 7", "U 0 1"}, "'Y SAMPLE TIME ACTUAL' was due", false},
      {wholly_real, {"READY 7", "Y 0 0.02 0", "Y 1 0.02 0"}, "time went back", false},
      {wholly_real, {"READY 7", "Y 0 0 0", "Y 1 0.5 0"}, "no sample came", true},
      {wholly_real, {"READY 7", "Y 0 0.08 0", "Y 0 0.16 0"}, "desired value was late", true},
      {wholly_real, {"READY 7", "SAFE"}, "stopped by itself", true},
      {wholly_real, {"READY 7", "Y 0 0 5"}, "did not confirm its safe value", false},
  }));
  auto session = session_of(brief_order(system));
  CHECK_FALSE(session.received("booting", 0));
  for (const auto& line : said) session.received(line, 0);
  while (!session.done()) session.tick(session.next_deadline());
  const auto failure = session.failure().value_or(control::LoopSession::Failure{});
  CHECK_THAT(failure.cause, Contains(cause));
  CHECK(failure.of_the_rig == of_the_rig);
  CHECK(session.take_lines().back() == "SAFE 0.25");
}

TEST_CASE("a breach or an abort sends the safe value at once") {
  const bool real = GENERATE(false, true);
  auto session = session_of(brief_order(real ? wholly_real : in_lockstep + ", physical: [-1, 1]"));
  session.received("READY 7", 0);
  CHECK(session.take_lines() == Lines{"RESET 7 0.02 0.25", real ? "SET 0 0.3 0" : "STEP 0 0.3 0"});
  SECTION("breach") {
    session.received(real ? "Y 0 0 1.01" : "U 0 1e4", 0);
    CHECK(session.trace().back() > 1);
    session.received("SAFE", 0);
  }
  SECTION("abort") {
    session.abandon();
  }
  CHECK(session.take_lines() == Lines{"SAFE 0.25"});
  CHECK((session.done() && !session.failure()));
}

TEST_CASE("samples at uneven times are brought onto the run's own") {
  auto session = session_of(brief_order(wholly_real));
  session.received("READY 7", 0);
  control::Random random(3);
  for (double time = 0; session.trace().size() < 201; time += 0.001 + 0.07 * random.fraction()) {
    REQUIRE_FALSE(session.done());
    session.received(fmt::format("Y {} {} {}", session.trace().size(), time, time / 5), time);
  }
  for (size_t k = 0; k < 201; ++k) CHECK(session.trace()[k] == Approx(0.02 * k / 5).margin(1e-4));
}
