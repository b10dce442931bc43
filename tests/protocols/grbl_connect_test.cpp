#include <catch2/catch.hpp>

#include "tests/protocols/grbl_bench.hpp"

using Catch::Contains;
using protocols::GrblDriver;

namespace {

/// Connects to a device that says `greeting` and then answers each write as `answer` does. Returns the first event.
GrblDriver::Event connect_to_script(const std::string& greeting,
                                    const std::function<std::string(const std::string&)>& answer) {
  GrblDriver driver({.homing = true});
  driver.connected(0);
  std::string incoming = greeting;
  for (int tick = 0; tick < 6000; ++tick) {
    for (const char byte : incoming) driver.received({&byte, 1}, tick * 0.01);
    driver.tick(tick * 0.01);
    if (const auto events = driver.take_events(); !events.empty()) return events.front();
    incoming = answer(driver.take_output());
  }
  throw std::runtime_error("the driver never decided");
}

}  // namespace

TEST_CASE("Connecting homes the gantry and reads its limits") {
  const auto version = GENERATE(from_range(grbl_versions));
  const bool restarts = GENERATE(true, false);
  GrblBench bench(version, true, {{110, 9000}, {122, 75}, {11, 0.05}});
  bench.pass(3, false);
  const auto ready = bench.connect(restarts);
  CHECK(ready.firmware == (version == twin::GrblVersion::v1_1h ? "Grbl 1.1h" : "Grbl 0.9j"));
  CHECK(ready.position == common::Vec3{284, 294, 59});
  CHECK(bench.distance_to(ready.position) < 0.05);
  CHECK(ready.limits.rate_mm_per_min == common::Vec3{9000, 5000, 500});
  CHECK(ready.limits.acceleration_mm_per_s2 == common::Vec3{250, 250, 75});
  CHECK(ready.limits.junction_deviation_mm == 0.05);
  CHECK(bench.sent.find_first_of("\r=") == std::string::npos);  // No line is doubled, and no setting written.
  CHECK_THAT(bench.sent, !Contains("$X"));
}

TEST_CASE("A blank EEPROM's error and settings dump do not derail connecting") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false, {}, true);
  bench.driver.connected(0);
  CHECK(bench.expect<GrblDriver::Ready>().position == GrblBench::start);
}

TEST_CASE("A stale banner from before the port was opened is not mistaken for the real one") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), true);
  bench.open();
  bench.driver.received("ok\r\nALARM:1\r\nGrbl 1.1h ['$' for help]\r\n", bench.now);
  CHECK(bench.distance_to(bench.expect<GrblDriver::Ready>().position) < 0.05);
}

TEST_CASE("Stored offsets, leftover modes and report settings change nothing") {
  const auto version = GENERATE(from_range(grbl_versions));
  const bool homing = GENERATE(true, false);
  const int status_mask = GENERATE(0, 1, 2, 3, 31);
  const int inches = GENERATE(0, 1);
  CAPTURE(version, homing, status_mask, inches);
  GrblBench bench(version, homing, {{10, status_mask}, {13, inches}});
  for (const char* line : {"", "$X\n", "G10 L2 P1 X7 Y-9 Z3\n", "G92 X5 Z5\n", "G20 G91\n"}) {
    bench.grbl.receive(line);
    bench.pass(2, false);
  }
  const common::Vec3 position = bench.connect(false).position;
  CHECK(bench.distance_to(position) < 0.05);
  bench.run({{{214.04, 250, 50.001}}});
  bench.expect<GrblDriver::Arrived>();
  CHECK(bench.distance_to({214.04, 250, 50}) < 0.05);
}

TEST_CASE("What a killed run left behind is thrown away, not carried out") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false);
  bench.pass(2, false);
  // Half a line; a hold with a move behind it; the door state that a UTF-8 letter causes.
  bench.grbl.receive(GENERATE("G0X-1", "!G0X-10\n", "(\xc3\x84)\n"));
  bench.pass(1, false);
  bench.connect(false);
  bench.run({});
  bench.expect<GrblDriver::Arrived>();
  CHECK(bench.distance_to(GrblBench::start) == 0);
}

TEST_CASE("A controller that is deaf after a limit alarm is reset and homed") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), true, {{21, 1}});
  bench.connect();
  bench.tamper_with_commands = replace_once("!\x18", "");
  bench.grbl.trip_hard_limit();
  CHECK_THAT(bench.fault(), Contains("limit switch"));
  bench.pass(1, false);
  CHECK(bench.connect(false).position == common::Vec3{284, 294, 59});
}

TEST_CASE("Homing that fails or is cut short never gives Ready, despite its ok") {
  const auto version = GENERATE(from_range(grbl_versions));
  SECTION("no switch within reach") {
    GrblBench bench(version, true, {{132, 2}});
    bench.open();
    CHECK_THAT(bench.fault(), Contains("find a switch"));
  }
  SECTION("stopped by the user") {
    GrblBench bench(version, true);
    bench.open();
    bench.pass(2.2);
    bench.driver.stop(bench.now);
    CHECK_THAT(bench.fault(), Contains("before it was ready"));
    bench.pass(20);
    CHECK(bench.last_motion == Approx(2.21).margin(0.06));
  }
  SECTION("the link falls silent") {
    GrblBench bench(version, true);
    bench.open();
    bench.pass(2.2);
    bench.tamper_with_replies = [](std::string& bytes) { bytes.clear(); };
    CHECK_THAT(bench.fault(), Contains("did not finish homing"));
  }
}

TEST_CASE("A rig file and a controller that disagree about homing are refused for good") {
  const bool homing = GENERATE(true, false);
  GrblBench bench(GENERATE(from_range(grbl_versions)), homing, {{22, homing ? 0 : 1}});
  bench.open();
  const auto fault = bench.expect<GrblDriver::Fault>();
  CHECK_THAT(fault.cause, Contains(homing ? "$22=1" : "$22=0"));
  CHECK(fault.permanent);
  CHECK(bench.distance_to(GrblBench::start) == 0);
}

TEST_CASE("Without homing, the origin is taken once and never again") {
  GrblBench bench(GENERATE(from_range(grbl_versions)), false);
  bench.driver.disconnected("no such port");
  CHECK(bench.fault() == "no such port");
  CHECK(bench.connect().position == GrblBench::start);
  bench.grbl.hardware_reset();
  CHECK_THAT(bench.fault(), Contains("restarted"));
  for (int attempt = 0; attempt < 2; ++attempt) {
    bench.open();
    const auto fault = bench.expect<GrblDriver::Fault>();
    CHECK_THAT(fault.cause, Contains("a person must"));
    CHECK(fault.permanent);
  }
}

TEST_CASE("grblHAL and FluidNC are understood") {
  const auto [greeting, settings, firmware] = GENERATE(table<std::string, std::string, std::string>({
      {"", "$10=511\r\n$22=5\r\n$70=7\r\n$74=Grbl net\r\n$110=700.000\r\n", "Grbl (no banner)"},
      {"GrblHAL 1.1f ['$' or '$HELP' for help]\r\nALARM:11\r\n", "$22=1\r\n$110=700\r\n", "GrblHAL 1.1f"},
      {"ets Jul 29\r\n\xff\xfe\r\n[MSG:\x1b[32mINFO: Grbl]\r\nGrbl 3.8 [FluidNC v3.8.0 (wifi) '$' for help]\r\n",
       "$110=700.000\r\n", "Grbl 3.8 (FluidNC)"},
  }));
  const auto event = connect_to_script(greeting, [&listing = settings](const std::string& bytes) -> std::string {
    if (bytes.ends_with('?')) return "<Idle|MPos:-1.000,-2.000,-3.000,90.000|Bf:35,1023|FS:0,0|H:1,7>\r\n";
    if (bytes == "$$\n") return listing + "ok\r\n";
    return bytes.ends_with('\n') ? "[MSG:Homed:XYZ]\r\n>G20:ok\r\nok\r\n" : "";
  });
  const auto& ready = std::get<GrblDriver::Ready>(event);
  CHECK(ready.firmware == firmware);
  CHECK(ready.position == common::Vec3{-1, -2, -3});
  CHECK(ready.limits.rate_mm_per_min.x == 700);
}

TEST_CASE("Whatever else is on the gantry's port is named") {
  const auto [chatter, cause, permanent] = GENERATE(table<std::string, std::string, bool>({
      {"", "sent nothing", false},
      {"\x80\xf8\x1c\xe0", "baud rate", false},
      {"AT+GCAP\r", "ModemManager is probing", false},
      {"temperature 21\n", "other text", false},
      {"feeder 1.0 started\r\n", "swapped", true},
      {"error damaged line\r\n", "swapped", true},
      {"Grbl 0.8c ['$' for help]\r\n", "too old", true},
  }));
  const auto fault =
      std::get<GrblDriver::Fault>(connect_to_script("", [&says = chatter](const std::string&) { return says; }));
  CHECK_THAT(fault.cause, Contains(cause));
  CHECK(fault.permanent == permanent);
}

TEST_CASE("A controller that restarts for ever is given up on") {
  const auto event = connect_to_script("", [](const std::string&) { return "Grbl 1.1h ['$' for help]\r\n"; });
  CHECK_THAT(std::get<GrblDriver::Fault>(event).cause, Contains("restart"));
}
