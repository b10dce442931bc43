#include "protocols/feeder_driver.hpp"

#include <catch2/catch.hpp>

using Catch::Contains;
using protocols::FeederDriver;

namespace {

constexpr std::string_view feeder_description = "feeder 1.0 angles 30 30 30 power on on on\r\n";

template <typename Wanted>
Wanted only_event(FeederDriver& driver) {
  const auto events = driver.take_events();
  REQUIRE(events.size() == 1);
  return std::get<Wanted>(events.front());
}

FeederDriver ready_feeder() {
  FeederDriver driver;
  driver.connected(0);
  driver.received(feeder_description, 0);
  only_event<FeederDriver::Ready>(driver);
  driver.take_output();
  return driver;
}

}  // namespace

TEST_CASE("The feeder board is asked again until its bootloader is done") {
  FeederDriver driver;
  driver.connected(0);
  CHECK(driver.take_output() == "?\n");
  driver.tick(driver.next_deadline());
  CHECK(driver.take_output() == "?\n");
  driver.received(
      "ok 1 30\r\nerror damaged line\r\n\xff"
      "feeder 1.0 started\r\n",
      0.7);
  CHECK(driver.take_output() == "?\n");
  CHECK(driver.take_events().empty());
  driver.received(feeder_description, 0.8);
  driver.received(feeder_description, 0.8);
  CHECK(only_event<FeederDriver::Ready>(driver).firmware == "feeder 1.0");
  CHECK(driver.next_deadline() == common::never);
}

TEST_CASE("Feeder commands end in any order, each only by its own answer") {
  FeederDriver driver = ready_feeder();
  driver.sweep(7, 1, 120, 1);
  driver.sweep(8, 2, 30, 1);
  driver.switch_power(9, 1, false, 1);
  CHECK(driver.take_output() == "1 120\n2 30\npower 1 off\n");
  driver.received("ok 1 12\r\nok 3 30\r\nok power 1 on\r\nok 2 3", 2);
  CHECK(driver.take_events().empty());
  for (const auto& [answer, ticket] : {std::pair{"0\r\n", 8}, {"ok power 1 off\r\n", 9}, {"ok 1 120\r\n", 7}}) {
    driver.received(answer, 2);
    CHECK(only_event<FeederDriver::Done>(driver).ticket == ticket);
  }
  CHECK(driver.next_deadline() == common::never);
}

TEST_CASE("A feeder command that goes wrong is a fault, and is not sent again") {
  const auto [answer, cause] = GENERATE(table<std::string, std::string>({
      {"", "did not confirm '1 120'"},
      {"ok 1 20\r\n", "did not confirm"},
      {"error damaged line\r\n", "damaged line"},
      {"feeder 1.0 started\r\nok 1 120\r\n", "restarted"},
  }));
  FeederDriver driver = ready_feeder();
  driver.sweep(1, 1, 120, 1);
  driver.take_output();
  driver.tick(3.1);  // The longest sweep.
  CHECK(driver.take_events().empty());
  driver.received(answer, 3.1);
  driver.tick(10);
  CHECK_THAT(only_event<FeederDriver::Fault>(driver).cause, Contains(cause));
  CHECK(driver.take_output().empty());

  driver.sweep(2, 1, 30, 10);
  CHECK_THAT(only_event<FeederDriver::Fault>(driver).cause, Contains("not ready"));
  driver.connected(11);
  driver.received(feeder_description, 11);
  only_event<FeederDriver::Ready>(driver);
  CHECK(driver.next_deadline() == common::never);
}

TEST_CASE("Whatever else is on the feeder's port is named") {
  const auto [answer, cause, permanent] = GENERATE(table<std::string, std::string, bool>({
      {"", "sent nothing", false},
      {"\x80\xf8\x1c", "baud rate", false},
      {"Grbl 1.1h ['$' for help]\r\n", "swapped", true},
      {"<Idle,MPos:0.000,0.000,0.000>\r\nok\r\n", "swapped", true},
      {"feeder 2.0 angles 1 2 3\r\n", "flash it", true},
  }));
  FeederDriver driver;
  driver.connected(0);
  driver.received(answer, 0);
  while (driver.next_deadline() < 10) driver.tick(driver.next_deadline());
  const auto fault = only_event<FeederDriver::Fault>(driver);
  CHECK_THAT(fault.cause, Contains(cause));
  CHECK(fault.permanent == permanent);
}
