#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "protocols/feeder_driver.hpp"
#include "tests/firmware/simulated_uno.hpp"

namespace {

constexpr double one_degree_us = (2400 - 544) / 180.0;

Approx pulse_for(double degrees, double within_degrees = 0.5) {
  return Approx(544 + degrees * one_degree_us).margin(within_degrees * one_degree_us);
}

std::string angles_after_power_on(const SimulatedUno::Eeprom& eeprom) {
  SimulatedUno uno(eeprom);
  uno.run(0.02);
  const std::string answer = uno.ask("?\n");
  const size_t start = answer.find("angles ") + 7;
  return answer.substr(start, answer.find(" power") - start);
}

}  // namespace

TEST_CASE("The Uno greets, and moves nothing until it is told to") {
  SimulatedUno uno;
  CHECK(uno.run(0.2) == "feeder 1.0 started\r\n");
  CHECK(uno.ask("?\n") == "feeder 1.0 angles 90 90 90 power on on on\r\n");
  CHECK(uno.ask("4 90\n") == "error servo must be 1 to 3\r\n");
  for (const int number : {1, 2, 3}) {
    CHECK(uno.take_pulses(number).empty());
    CHECK_FALSE(uno.relay_energised(number));
  }
}

TEST_CASE("Three servos sweep at once, smoothly, at 50 pulses a second") {
  SimulatedUno uno;
  uno.run(0.02);
  CHECK(uno.ask("1 0\n2 180\n3 45\n", 0.48).empty());
  CHECK(uno.run(0.04) == "ok 3 45\r\n");
  CHECK(uno.run(0.46).empty());
  CHECK(uno.run(0.2) == "ok 1 0\r\nok 2 180\r\n");

  for (const auto& [servo, degrees] : {std::pair{1, 0}, {2, 180}, {3, 45}}) {
    const auto pulses = uno.take_pulses(servo);
    REQUIRE(pulses.size() >= 58);
    CHECK(pulses.front().width_us == pulse_for(90, 2.5));
    CHECK(pulses.back().width_us == pulse_for(degrees));
    for (size_t i = 1; i < pulses.size(); ++i) {
      REQUIRE(pulses[i].start - pulses[i - 1].start == Approx(0.02).margin(20e-6));
      REQUIRE(std::abs(pulses[i].width_us - pulses[i - 1].width_us) < 3 * one_degree_us);
    }
  }
}

TEST_CASE("A flood of input neither disturbs the pulses nor becomes another command") {
  SimulatedUno uno;
  uno.run(0.02);
  uno.ask("2 120\n", 0.5);
  uno.take_pulses(2);
  std::string flood;
  for (int i = 0; i < 400; ++i) flood += "?\n2 120\n";
  CHECK_THAT(uno.ask(flood, 1), Catch::Contains("error damaged line"));
  const auto pulses = uno.take_pulses(2);
  CHECK(pulses.size() == 50);
  for (const auto& pulse : pulses) REQUIRE(pulse.width_us == pulse_for(120, 0.8));
  CHECK_THAT(uno.ask("\n?\n"), Catch::EndsWith("angles 90 120 90 power on on on\r\n"));
}

TEST_CASE("After a reset in mid-sweep the card stays put, then goes on from where it stood") {
  SimulatedUno uno;
  uno.run(0.02);
  uno.ask("1 180\n", 0.5);
  const double last_width_us = uno.take_pulses(1).back().width_us;
  uno.reset();
  CHECK(uno.run(0.2) == "feeder 1.0 started\r\n");
  CHECK(uno.take_pulses(1).empty());
  uno.ask("1 30\n", 0.1);
  CHECK(uno.take_pulses(1).front().width_us == Approx(last_width_us).margin(3 * one_degree_us));
  CHECK(uno.take_pulses(2).empty());
}

TEST_CASE("Angles outlast a power cut, with the wear spread over the EEPROM") {
  SimulatedUno uno;
  uno.run(0.02);
  std::array<int, 1024> writes{};
  for (int sweep = 1; sweep <= 420; ++sweep) {
    const SimulatedUno::Eeprom before = uno.eeprom();
    const std::string degrees = std::to_string(88 + sweep % 2 + sweep / 100 * 2);
    REQUIRE(uno.ask("3 " + degrees + "\n", 0.07) == "ok 3 " + degrees + "\r\n");
    const SimulatedUno::Eeprom after = uno.eeprom();
    for (size_t cell = 0; cell < writes.size(); ++cell) writes[cell] += before[cell] != after[cell] ? 1 : 0;
    if (sweep % 204 <= 2 || sweep % 51 == 0) REQUIRE(angles_after_power_on(after) == "90 90 " + degrees);
  }
  CHECK(*std::max_element(writes.begin(), writes.end()) == 3);
}

TEST_CASE("A power cut while saving leaves the old angles or the new") {
  SimulatedUno uno;
  uno.run(0.02);
  uno.ask("1 80\n", 0.2);
  uno.ask("1 81\n", 0.001);
  std::string angles;
  for (int step = 0; step < 30; ++step) {
    uno.run(0.002);
    angles = angles_after_power_on(uno.eeprom());
    REQUIRE((angles == "80 90 90" || angles == "81 90 90"));
  }
  CHECK(angles == "81 90 90");
}

TEST_CASE("Another program's EEPROM is not taken for angles") {
  SimulatedUno::Eeprom eeprom{};
  CHECK(angles_after_power_on(eeprom) == "90 90 90");
  std::generate(eeprom.begin(), eeprom.end(), [random = std::minstd_rand(3)]() mutable { return random() % 128; });
  CHECK(angles_after_power_on(eeprom) == "90 90 90");
}

TEST_CASE("A relay cuts one terminal, and a reset gives its power back") {
  const int channel = GENERATE(1, 2, 3);
  SimulatedUno uno;
  uno.run(0.02);
  const std::string command = "power " + std::to_string(channel) + " off";
  CHECK(uno.ask(command + "\n") == "ok " + command + "\r\n");
  for (const int other : {1, 2, 3}) CHECK(uno.relay_energised(other) == (other == channel));
  uno.reset();
  uno.run(0.02);
  CHECK_FALSE(uno.relay_energised(channel));
}

TEST_CASE("The host's driver works the real firmware") {
  using protocols::FeederDriver;
  SimulatedUno uno;
  FeederDriver driver;
  const auto next_event = [&] {
    while (uno.now() < 20) {
      const std::string answer = uno.ask(driver.take_output(), 0.001);
      driver.received(answer, uno.now());
      driver.tick(uno.now());
      if (const auto events = driver.take_events(); !events.empty()) return events.front();
    }
    throw std::runtime_error("nothing happened");
  };

  driver.connected(uno.now());
  CHECK(std::get<FeederDriver::Ready>(next_event()).firmware == "feeder 1.0");
  driver.sweep(1, 2, 30, uno.now());
  driver.switch_power(2, 3, false, uno.now());
  CHECK(std::get<FeederDriver::Done>(next_event()).ticket == 2);
  CHECK(uno.relay_energised(3));
  CHECK(std::get<FeederDriver::Done>(next_event()).ticket == 1);

  const common::Seconds start = uno.now();
  driver.sweep(3, 2, 120, start);
  CHECK(std::get<FeederDriver::Done>(next_event()).ticket == 3);
  CHECK(uno.now() - start == Approx(1).margin(0.01));

  driver.sweep(4, 2, 30, uno.now());
  uno.reset();
  CHECK_THAT(std::get<FeederDriver::Fault>(next_event()).cause, Catch::Contains("restarted"));
}
