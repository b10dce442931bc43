#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "language/rig.hpp"
#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

namespace {

const std::string glass_rig = "config/rigs/touch.yaml";

/// Goes to a place on the wide terminal, down to full press, and names what is there.
std::string touching(double x, double y, const std::string& name) {
  return fmt::format("g{} {}\n4d2{}c{}\n", x, y, std::string(13, 'd'), name);
}

support::Ended teach_glass(const Lab& lab, const std::string& keys) {
  lab.edit(glass_rig, "../models/touch-wide.yaml", "../models/new.yaml");
  auto ended =
      support::Program(lab, {"teach", "config/models/new.yaml", "--rig", glass_rig}, {}, lab.write("keys", keys))
          .wait();
  UNSCOPED_INFO(ended.output << ended.errors);
  return ended;
}

const std::string view_and_two_marks = "g50 23\n4dv" + touching(15.5, 242.7, "Cancel") + touching(46.5, 272.4, "1");

}  // namespace

TEST_CASE("a touch screen taught from three of its buttons takes a payment with a tip") {
  const Lab lab;
  const auto taught = teach_glass(lab, view_and_two_marks + touching(67.8, 243.6, "OK") + "g9\nwq");
  REQUIRE(taught.status == 0);
  CHECK_THAT(taught.output,
             Contains("Over '9' on the screen") && Contains("'at: [40, 258]'") && Contains("0 collisions"));

  language::Diagnostics diagnostics;
  const auto model = language::load_model(lab / "config/models/new.yaml", diagnostics);
  const auto truth = language::load_model(lab / "config/models/touch-wide.yaml", diagnostics);
  for (size_t i = 0; i < 4; ++i) CHECK((model->touch.value().corners()[i] - truth->touch->corners()[i]).length() < 0.7);
  CHECK(model->pin_confirm_key == "green");

  CHECK_THAT(support::run_program(lab, {"doctor", "--rig", glass_rig}).output,
             Contains("touch screen is within reach"));
  lab.edit("examples/touch.yaml", "terminals: each", "terminals: [left]");
  const auto run = lab.run({"examples/touch.yaml", "--case", "A purchase*"});
  CHECK(run.status == 0);
  CHECK(run.twin("charges") == 1);
  CHECK(run.twin("collisions") == 0);
}

TEST_CASE("teach writes no touch screen from marks that cannot be right") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {view_and_two_marks, "Not written. The touch screen needs three marks"},
      {view_and_two_marks + touching(67.8, 272.4, "OK"), "Not written. The marks fit no display"},
      {view_and_two_marks + touching(67.8, 243.6, "OK") + touching(67.8, 262.8, "3"),
       "Not written. The marks fit no display"},
      {touching(46.5, 272.4, "1"), "first view the display with v"},
      {"g50 23\n4dv" + touching(46.5, 272.4, "Menu"), "'Menu' is not in the picture"},
  }));
  const Lab lab;
  CHECK_THAT(teach_glass(lab, keys + "wqq").output, Contains(message));
  CHECK_FALSE(exists(lab / "config/models/new.yaml"));
}
