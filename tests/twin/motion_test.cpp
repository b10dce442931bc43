#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <sstream>

#include "tests/support/files.hpp"
#include "tests/twin/grbl_host.hpp"
#include "twin/random.hpp"

namespace twin_tests {
namespace {

struct MotionRow {
  double rate_xy, rate_z, acceleration_xy, acceleration_z;
  twin::Vec3 start;
  std::string gcode;  // `|` separates lines.
  double sync_ms;     // From sending to the answer to a final `G4 P0`, on real GRBL.
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// Streams the lines with character counting. Returns the milliseconds until the last is answered.
double stream_lines(GrblHost& host, std::vector<std::string> lines) {
  lines.emplace_back("G4 P0");
  const common::Seconds start = host.now;
  size_t sent = 0;
  size_t unanswered_bytes = 0;
  for (const std::string& oldest : lines) {
    for (; sent < lines.size() && unanswered_bytes + lines[sent].size() < 127; ++sent) {
      host.grbl.receive(lines[sent] + "\n");
      unanswered_bytes += lines[sent].size() + 1;
    }
    REQUIRE(host.next_line() == "ok");
    unanswered_bytes -= oldest.size() + 1;
  }
  return (host.now - start) * 1000;
}

void check_row(const MotionRow& row) {
  GrblHost host({.settings = {{110, row.rate_xy},
                              {111, row.rate_xy},
                              {112, row.rate_z},
                              {120, row.acceleration_xy},
                              {121, row.acceleration_xy},
                              {122, row.acceleration_z}}});
  host.skip_all();
  stream_lines(host, {fmt::format("G0 X{} Y{} Z{}", row.start.x, row.start.y, row.start.z)});
  INFO(row.gcode);
  CHECK(stream_lines(host, split(row.gcode, '|')) == Approx(row.sync_ms).margin(std::max(15.0, 0.03 * row.sync_ms)));
}

}  // namespace

TEST_CASE("moves take as long as on real GRBL") {
  check_row({5000, 500, 250, 50, {0, 0, 0}, "G0 X1", 129.8});
  check_row({5000, 500, 250, 50, {151, 245, 12.5}, "G1 F2000 X181 Y205 Z17.5", 1618.7});
  check_row({5000, 500, 250, 50, {0, 258, 12.5}, "G0 Z8|G4 P0.08|G0 Z12.5", 1520.0});
  check_row({5000, 500, 250, 50, {60, 230, 10.5}, "G0 X80|G0 Y250|G0 X60|G0 Y230", 2174.4});
  check_row({10000, 800, 1500, 300, {5, 110, 24}, "G0 X18 Y258 Z12.5", 1008.2});
  check_row({10000, 800, 1500, 300, {38, 204, 6.5}, "G0 X17|G0 Z2|G0 Z6.5|G0 X0|G0 Z2|G0 Z6.5", 1941.0});
}

TEST_CASE("every measured motion is matched within 3% or 15 ms") {
  const auto file = support::test_data("grbl/motion_times.csv");
  if (!file) return;
  const std::vector<std::string> lines = split(support::file_text(*file), '\n');
  REQUIRE(lines.size() > 40);
  for (size_t index = 1; index < lines.size(); ++index) {
    const std::vector<std::string> cells = split(std::string(lines[index], 0, lines[index].find('\r')), ',');
    const auto number = [&](size_t column) { return std::stod(cells.at(column)); };
    const twin::Vec3 start{number(10), number(11), number(12)};
    check_row({number(5), number(6), number(7), number(8), start, cells.at(19), number(18)});
  }
}

TEST_CASE("random streams with holds move without a jump, within the axis limits, and arrive") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    twin::Random random(seed, "moves");
    const common::MachineLimits limits;
    twin::Vec3 at;
    common::Seconds free_from = 0;
    bool sound = true;
    twin::Steppers steppers({}, [&](const twin::Stroke& stroke) {
      sound = sound && (stroke.from - at).length() < 1e-5 && stroke.start > free_from - 1e-6;
      const double fastest = std::max(stroke.speed_mm_per_s, stroke.speed_after(stroke.length_mm));
      for (const auto axis : twin::axes) {
        const double share = std::abs(stroke.direction.*axis) / 1.000001;
        sound = sound && share * fastest * 60 <= limits.rate_mm_per_min.*axis &&
                share * std::abs(stroke.acceleration_mm_per_s2) <= limits.acceleration_mm_per_s2.*axis;
      }
      at = stroke.point_after(stroke.length_mm);
      free_from = stroke.end();
    });
    steppers.tune({{40, 40, 320}, limits});
    common::Seconds now = 0;
    twin::Vec3 target;
    for (int move = 0; move < 60; ++move) {
      target = target + twin::Vec3{random.within(9), random.within(9), random.within(1)} * random.between(0, 1);
      steppers.queue(target, random.between(500, 12000));
      steppers.start();
      steppers.advance_to(now += random.between(0, 0.08));
      if (random.below(10) != 0) continue;
      steppers.hold();
      steppers.advance_to(now += 1);
      CHECK_FALSE(steppers.moving());
      steppers.release();
    }
    steppers.start();
    steppers.advance_to(now + 100);
    INFO("seed " << seed);
    CHECK(sound);
    CHECK((steppers.tool() - target).length() < 0.02);
  }
}

TEST_CASE("a hardware reset loses the position but not the tool") {
  GrblHost host({.mechanics = {.start = {10, 20, 30}}});
  host.skip_all();
  stream_lines(host, {"G0 X5"});
  host.grbl.hardware_reset();
  host.skip_all();
  CHECK(host.ask("?") == "<Idle|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>");
  CHECK(host.grbl.tool() == twin::Vec3{15, 20, 30});
}

TEST_CASE("a carriage stalled against the frame still reports perfect coordinates") {
  GrblHost host({.version = twin::GrblVersion::v0_9j, .mechanics = {.frame = twin::Box{{-1, -1, -1}, {10, 10, 10}}}});
  host.skip_all();
  stream_lines(host, {"G0 X25", "G0 X20"});
  CHECK(host.ask("?") == "<Idle,MPos:20.000,0.000,0.000,WPos:20.000,0.000,0.000>");
  CHECK(host.grbl.tool().x == Approx(5));
}

TEST_CASE("offsets, units and stored positions give the right target") {
  const auto [gcode, x] = GENERATE(table<std::string, double>({{"G20 G0 X1", 25.4},
                                                               {"G91|X2|X3", 5},
                                                               {"X4|G92 X1|X2", 5},
                                                               {"X4|G92 X1|G92.1|X2", 2},
                                                               {"G10 L2 P2 X7|G55 X1", 8},
                                                               {"G10 L2 P1 X7|G53 X1", 1},
                                                               {"X3|G28.1|X9|G28", 3}}));
  GrblHost host({});
  host.skip_all();
  for (const std::string& line : split(gcode + "|G4 P0", '|')) REQUIRE(host.ask(line + "\n") == "ok");
  INFO(gcode);
  CHECK(host.grbl.tool().x == Approx(x));
}

TEST_CASE("line noise never keeps GRBL from coming back after a reset") {
  const std::string alphabet = "GGXYZF$=HJP0123456789.-()\n\n\n?!~\x18\x84\x85";
  for (uint64_t seed = 0; seed < 40; ++seed) {
    twin::Random random(seed, "noise");
    GrblHost host({.version = seed % 2 == 0 ? twin::GrblVersion::v1_1h : twin::GrblVersion::v0_9j});
    for (int byte = 0; byte < 2000; ++byte) {
      host.grbl.receive(std::string(1, alphabet[random.below(alphabet.size())]));
      host.wait_until(host.now + random.between(0, 0.004));
    }
    host.grbl.receive("\x18");
    host.skip_all();
    host.ask("\x18");
    CHECK(host.next_line().value_or("").starts_with("Grbl "));
  }
}

}  // namespace twin_tests
