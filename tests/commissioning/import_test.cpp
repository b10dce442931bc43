#include "commissioning/import.hpp"

#include <catch2/catch.hpp>

#include "language/rig.hpp"
#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

namespace {

const std::string old_locations = "0.0 258.0 24.0   Till 1 (by the window)\n100 258 22\tTill 2\n";
const std::string old_layout =
    "0.0 0.0 8.0 One (top left)\n17 0 8 Two\n38 0 8 Three\n0 -13 7 Four\n38 -40 4 Hashtag\n0 -54 2 Red\n"
    "38 -54 2 Green\n30.0 -180.0 Camera\n0 18 10 F1\n";
const std::string old_json = R"({
	"device_location": {"x": 60.0, "y": 200, "z": 15},
	"1": {"x": 0, "y": 0, "z": 5},
	"ok":{"x":30,"y":-2.5e1,"z":"4"},
	"Camera": {"x": 20, "y": -150, "z": 15},
	"Side": {"x": 90, "y": 0, "z": 15}
})";

language::Rig rig_in(const std::filesystem::path& file) {
  language::Diagnostics diagnostics;
  auto rig = language::load_rig(file, diagnostics);
  diagnostics.throw_if_any();
  return rig;
}

std::string with_line_ends(const std::string& text, const std::string& end) {
  std::string result;
  for (const char c : text) result += c == '\n' ? end : std::string(1, c);
  return result;
}

}  // namespace

TEST_CASE("a location and a layout file become a rig that takes a payment") {
  Lab lab;
  lab.write("places.txt", old_locations);
  lab.write("pad.txt", old_layout);
  REQUIRE(support::run_program(lab, {"import", "pad.txt", "places.txt"}).status == 0);
  CHECK(support::run_program(lab, {"check", "rig.yaml", "models/pad.yaml"}).status == 0);
  const auto rig = rig_in(lab / "rig.yaml");
  CHECK(rig.terminal_names() == std::vector<std::string>{"Till 1", "Till 2"});
  CHECK(rig.gantry.safe_height == 24);
  CHECK(rig.gantry.zero == common::Vec3{0, 0, 0});
  CHECK(rig.terminals[1].at == common::Vec2{100, 258});
  CHECK(rig.terminals[1].model->find_key("#")->at == common::Vec3{38, -40, 4});
  CHECK(rig.terminals[1].model->look_from == common::Vec2{30, -180});

  const auto again = support::run_program(lab, {"import", "pad.txt", "places.txt"});
  CHECK(again.status == 2);
  CHECK_THAT(again.errors, Contains("--force"));

  lab.edit("config/rigs/reference.yaml", "../models/dot-matrix.yaml", "../../models/pad.yaml");
  const auto run = lab.run_suite(R"(
cases:
  - name: Pay
    terminals: [left]
    steps: [{start purchase: {digits: 4321, shown: "43,21"}}, present card, pay with the right PIN, expect approval]
)",
                                 {"--rig", "config/rigs/reference.yaml"});
  CHECK(run.status == 0);
  CHECK(run.twin("collisions") == 0);
}

TEST_CASE("CncLibrary JSON keeps Z absolute, and tells keys from positions") {
  const support::ScratchFolder folder;
  folder.write("reader.json", old_json);
  REQUIRE(support::run_program(folder, {"import", "reader.json", "--out", "new"}).status == 0);
  CHECK(support::run_program(folder, {"check", "new/rig.yaml"}).status == 0);
  const auto rig = rig_in(folder / "new/rig.yaml");
  const auto& model = *rig.find_terminal("reader")->model;
  CHECK(rig.terminals[0].at == common::Vec2{60, 200});
  CHECK(rig.positions.at("Side") == common::Vec3{150, 200, 15});
  CHECK(model.keys.size() == 2);
  CHECK(model.find_key("ok")->at == common::Vec3{30, -25, 4});
  CHECK(model.pin_confirm_key == "ok");
}

TEST_CASE("old files give the same result as Windows and old Macs save them") {
  const support::ScratchFolder folder;
  const auto converted = [&](const std::string& start, const std::string& end, const std::string& json_end) {
    return commissioning::convert_old_files(
        {folder.write("a.txt", start + with_line_ends(old_locations + "\n", end)),
         folder.write("b.txt", start + with_line_ends("# keys\n" + old_layout, end)),
         folder.write("c.JSON", start + with_line_ends(old_json, json_end))});
  };
  const auto plain = converted("", "\n", "\n");
  CHECK(converted("\xEF\xBB\xBF", " \r\n", "\r\n") == plain);
  CHECK(converted("", "\r", "\n") == plain);
}

TEST_CASE("a mistake in an old file is given with its line and cause") {
  const auto [name, text, message] = GENERATE(table<std::string, std::string, std::string>({
      {"b.txt", old_layout + "17 -13 Five\n", "b.txt:10:1: expected 'x y z Name'"},
      {"b.txt", old_layout + "17,5 -13 7 Five\n", "write decimals with a point"},
      {"b.txt", old_layout + "17 -13 7 7 Five\n", "b.txt:10:10: this is a fourth number"},
      {"b.txt", old_layout + "17 -13 7 2\n", "b.txt:10:1: the key '2' is given twice"},
      {"b.txt", old_layout + "17 -13 23 Five\n", "b.txt:10:1: this key reaches up to the safe height"},
      {"b.txt", old_layout + "17 -13 -7 Five\n", "below the origin"},
      {"b.txt", old_layout + "1 1 camera\n", "given twice"},
      {"b.txt", old_layout + "17 -13 7 Vihre\xE4\n", "not UTF-8"},
      {"b.txt",
       std::string("\xFF\xFE"
                   "0\0 \0",
                   6),
       "not UTF-8"},
      {"b.txt", "\n", "no devices and no keys"},
      {"b.txt", "5 5 24 Till 3\n", "0 layout files"},
      {"b.json", R"({"1": {"x": 0, "y": 0, "z": 4}})", "no 'device_location'"},
      {"b.json", "{\n\"device_location\": {\"x\": 0, \"y\": 0}, \"1\": {\"x\": 0, \"y\": 0, \"z\": 4}}", "b.json:2:"},
      {"b.json", old_json.substr(0, 80), "not valid JSON"},
  }));
  const support::ScratchFolder folder;
  CHECK_THROWS_WITH(commissioning::convert_old_files({folder.write("a.txt", old_locations), folder.write(name, text)}),
                    Contains(message));
}
