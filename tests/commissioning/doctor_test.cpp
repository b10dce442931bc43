#include <catch2/catch.hpp>

#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

namespace {

support::Ended doctor(const Lab& lab, const std::string& rig, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"doctor", "--rig", "config/rigs/" + rig + ".yaml"});
  auto ended = support::run_program(lab, options);
  UNSCOPED_INFO(ended.output << ended.errors);
  return ended;
}

}  // namespace

TEST_CASE("the doctor finds nothing wrong with the shipped rigs, and presses nothing") {
  const auto [rig, seed] = GENERATE(
      table<std::string, std::string>({{"twin", "1"}, {"twin", "2"}, {"reference", "3"}, {"fixed-cameras", "4"}}));
  const auto ended = doctor(Lab(), rig, {"--seed", seed});
  CHECK(ended.status == 0);
  CHECK_THAT(ended.output, Contains("(simulated)") && Contains("gantry: Grbl 1.1h, homed") &&
                               Contains("feeders: feeder 1.") && Contains("0 warnings, 0 problems") &&
                               Contains("0 collisions"));
  for (const std::string terminal : {"left", "middle", "right"}) {
    CHECK_THAT(ended.output, Contains(terminal + ": its display shows \"Terminal ready\""));
  }
}

TEST_CASE("the doctor objects to a plate that has shifted 2 mm, and to no other") {
  const auto [terminal, before, after] =
      GENERATE(table<std::string, std::string, std::string>({{"left", "[0, 258]", "[2, 258]"},
                                                             {"middle", "[100, 258]", "[98.6, 259.4]"},
                                                             {"right", "[200, 258]", "[200, 256]"},
                                                             {"left", "[0, 258]", "[7, 250]"}}));
  Lab lab;
  lab.edit("config/twin/twin.yaml", "at: " + before, "at: " + after);
  const auto ended = doctor(lab, "twin");
  CHECK(ended.status == 3);
  CHECK_THAT(ended.output, Contains("PROBLEM  " + terminal + ": its plate has shifted") && Contains(", 1 problem."));

  const auto advice = ended.output.substr(ended.output.find("'at: ") + 5);
  const auto advised = nlohmann::json::parse(advice.substr(0, advice.find('\'')));
  for (const int axis : {0, 1})
    CHECK(advised[axis].get<double>() == Approx(nlohmann::json::parse(after)[axis].get<double>()).margin(0.6));
}

TEST_CASE("the doctor objects to a display that is out of the picture") {
  Lab lab;
  lab.edit("config/twin/twin.yaml", "at: [0, 258]", "at: [20, 258]");
  const auto ended = doctor(lab, "twin");
  CHECK(ended.status == 3);
  CHECK_THAT(ended.output, Contains("PROBLEM  left: no display of the expected size"));
}

TEST_CASE("the doctor sees a shift through a fixed camera") {
  Lab lab;
  lab.edit("config/rigs/fixed-cameras.yaml", "[[0.15, 0.27], [0.85, 0.27], [0.85, 0.73], [0.15, 0.73]]",
           "[[0.175, 0.27], [0.875, 0.27], [0.875, 0.73], [0.175, 0.73]]");
  CHECK_THAT(doctor(lab, "fixed-cameras").output, Contains("PROBLEM  left: its plate or its own camera has shifted"));
}

TEST_CASE("the doctor notices a frozen camera") {
  std::vector<std::string> faults;
  for (int second = 0; second < 60; second += 5)
    faults.insert(faults.end(), {"--fault", "camera-freeze@" + std::to_string(second) + "s"});
  const auto ended = doctor(Lab(), "twin", faults);
  CHECK(ended.status == 3);
  CHECK_THAT(ended.output, Contains("PROBLEM  camera: it is frozen"));
}

TEST_CASE("the doctor reports a gantry that fails, and homes it to park") {
  const auto ended = doctor(Lab(), "twin", {"--fault", "limit@12s"});
  CHECK(ended.status == 3);
  CHECK_THAT(ended.output, Contains("PROBLEM  gantry: ") && Contains("limit switch"));
  CHECK(ended.errors.empty());
}

TEST_CASE("the doctor compares GRBL's settings with the rig file") {
  const auto [file, before, after, status,
              message] = GENERATE(table<std::string, std::string, std::string, int, std::string>({
      {"twin", "130: 300", "130: 280", 3, "with $130=280"},
      {"twin", "20: 1, 21: 1, 22: 1", "22: 0", 3, "set $22=1"},
      {"twin", "20: 1", "1: 25, 20: 0", 0, "set $1=255"},
      {"rigs", "homing: true\n  zero: [285, 295, 60]", "homing: false\n  zero: [250, 270, 50]", 3, "insists on homing"},
      {"rigs", "y: [-5, 294], z: [0, 59]", "y: [-5, 290], z: [0, 50]", 0, "0 problems"},
      {"rigs", "x: [-15, 284]", "x: [-15, 285]", 3, "ends on the limit switch"},
      {"rigs", "at: [200, 258]", "at: [260, 258]", 2, "leaves the gantry's travel"},
      {"rigs", "homing:", "homeing:", 2, "did you mean"},
  }));
  Lab lab;
  lab.edit("config/" + file + "/twin.yaml", before, after);
  const auto ended = doctor(lab, "twin");
  CHECK(ended.status == status);
  CHECK_THAT(ended.output + ended.errors, Contains(message));
}

TEST_CASE("the hardware template has no mistakes, and never falls back to the twin") {
  Lab lab;
  CHECK(support::run_program(lab, {"check", "config/rigs/hardware.yaml"}).status == 0);
  lab.edit("config/rigs/hardware.yaml", "/dev/serial/by-id/GANTRY_BOARD", lab / "no-gantry");
  lab.edit("config/rigs/hardware.yaml", "/dev/serial/by-id/FEEDER_BOARD", lab / "no-feeders");
  const auto ended = doctor(lab, "hardware");
  CHECK(ended.status == 3);
  CHECK_THAT(ended.output, Contains("does not exist") && Contains("2 problems") && !Contains("simulated"));
  CHECK(support::run_program(lab, {"twin", "--rig", "config/rigs/hardware.yaml"}).status == 2);
}
