#include <catch2/catch.hpp>

#include "language/rig.hpp"
#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

namespace {

const std::string reference_rig = "config/rigs/reference.yaml";

support::Ended teach(const Lab& lab, const std::string& model, const std::string& keys,
                     std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"teach", model, "--rig", reference_rig});
  auto ended = support::Program(lab, options, {}, lab.write("keys", keys)).wait();
  UNSCOPED_INFO(ended.output << ended.errors);
  return ended;
}

/// From the safe height, in steps of 1 mm.
std::string down_to(int z) {
  return "t2" + std::string(24 - z, 'd');
}

std::shared_ptr<const language::TerminalModel> model_in(const std::filesystem::path& file) {
  language::Diagnostics diagnostics;
  auto model = language::load_model(file, diagnostics);
  diagnostics.throw_if_any();
  return model;
}

}  // namespace

TEST_CASE("a model taught from nothing satisfies the doctor and takes a payment") {
  Lab lab;
  lab.edit(reference_rig, "../models/dot-matrix.yaml", "../models/new.yaml");
  const std::string view = "g31 79\n4dv";
  const std::string corners =
      "g0 258\n" + down_to(8) + "mOne\n" + "3llll2hh" + down_to(8) + "m3\n" + "g0 204\n" + down_to(2) + "mred\nf";
  // The reference keypad is uneven, so one key of each inner row is marked too.
  const std::string rows =
      "g5\n2hh1kkkkk" + down_to(7) + "m5\n" + "g7\n2j" + down_to(6) + "m7\n" + "g*\n1kkkkk" + down_to(4) + "m*\n";
  const auto taught = teach(lab, "config/models/new.yaml", view + corners + rows + "wq");
  REQUIRE(taught.status == 0);
  CHECK_THAT(taught.output, Contains("give 'left' 'at: [0, 258]'") && Contains("0 collisions"));

  const auto model = model_in(lab / "config/models/new.yaml");
  const auto shipped = model_in(lab / "config/models/dot-matrix.yaml");
  REQUIRE(model->keys.size() == 15);
  for (const auto& key : model->keys) CHECK((key.at - shipped->find_key(key.name)->at).length() < 0.01);
  CHECK(model->idle_screen.text == "Terminal ready");
  CHECK(model->pin_confirm_key == "green");
  CHECK(model->recovery.size() == 2);

  CHECK(support::run_program(lab, {"doctor", "--rig", reference_rig}).status == 0);
  const auto run = lab.run_suite(R"(
cases:
  - name: Pay
    terminals: [left]
    steps: [{start purchase: {digits: 567890, shown: "5678,90"}}, present card, pay with the right PIN, expect approval]
)",
                                 {"--rig", reference_rig});
  CHECK(run.status == 0);
  CHECK(run.twin("charges") == 1);
  CHECK(run.twin("collisions") == 0);

  lab.edit("config/twin/reference.yaml", "at: [0, 258]", "at: [0, 260]");
  CHECK_THAT(support::run_program(lab, {"doctor", "--rig", reference_rig}).output,
             Contains("left: its plate has shifted by 2."));
}

TEST_CASE("teach finds each kind of display") {
  const auto [name, terminal] =
      GENERATE(table<std::string, std::string>({{"dot-matrix", "left"}, {"colour-tft", "middle"}, {"touch", "right"}}));
  Lab lab;
  const auto file = "config/models/" + name + ".yaml";
  const auto before = model_in(lab / file);
  const auto ended =
      support::Program(lab, {"teach", file, "--rig", "config/rigs/twin.yaml"}, {}, lab.write("keys", "gview\nvw"))
          .wait();
  CHECK_THAT(ended.output, Contains("shows \"Terminal ready\"") && Contains("give '" + terminal + "'"));
  const auto corners = model_in(lab / file)->corners.value();
  for (size_t i = 0; i < corners.size(); ++i) CHECK((corners[i] - before->corners->at(i)).length() < 0.02);
}

TEST_CASE("correcting a model keeps the rest of it, and the old file") {
  Lab lab;
  const std::string file = "config/models/dot-matrix.yaml";
  const auto old_text = support::file_text(lab / file);
  const auto before = model_in(lab / file);
  const auto ended = teach(lab, file, "gF4\n4d2l" + down_to(10) + "mf4\nxF3\nw", {"--terminal", "middle"});
  CHECK_THAT(ended.output, Contains("Replacing") && Contains("'at: [100, 258]'"));
  CHECK(support::file_text(lab / (file + ".old")) == old_text);
  const auto after = model_in(lab / file);
  CHECK(after->find_key("F4")->at == common::Vec3{44, 18, 10});
  CHECK(after->keys.size() == before->keys.size() - 1);
  CHECK(after->heights.size() == before->heights.size());
  CHECK(after->pin_accepted.to_string() == before->pin_accepted.to_string());
  CHECK(after->typical_delays == before->typical_delays);
}

TEST_CASE("placing a known model says where it stands, and changes no file") {
  const auto ended = teach(Lab(), "config/models/dot-matrix.yaml", "g5\n2\x1b[C\x1b[C\x1b[Bp5\nq");
  CHECK(ended.status == 0);
  CHECK_THAT(ended.output, Contains("'at: [2, 257]'") && !Contains("Wrote"));
}

TEST_CASE("jogging keeps within the travel, off other terminals, and out of keys") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {"4lk", "end of the travel.\nX 284.0  Y 294.0"},
      {"g900 10\n", "Refused: that move leaves the gantry's travel"},
      {"g120 290\n4dddddddd", "Refused: that move comes down too close to 'display housing' of middle"},
      {"g0 258\n4dd", "Z 24.0  step 50 mm\nX 0.0  Y 258.0  Z 23.0"},
      {"g0 258\n4d" + down_to(8) + "l", "X 1.0  Y 258.0  Z 8.0"},
      {"g0 258\n4d" + down_to(8) + "3k", "X 0.0  Y 268.0  Z 24.0"},
      {"m1\n", "Not marked"},
      {"f", "First mark three keys"},
      {"ggreen\n", "There is no key 'green'"},
      {"v", "No display"},
      {"\x1b[1;5Fz", "does nothing"},
  }));
  const auto ended = teach(Lab(), "new.yaml", keys, {"--terminal", "left"});
  CHECK(ended.status == 0);
  CHECK_THAT(ended.output, Contains(message) && Contains("0 collisions"));
}

TEST_CASE("teach does not lose changes silently, and refuses bad files before moving") {
  Lab lab;
  const auto marked = "g0 258\n4d" + down_to(8) + "m1\n";
  CHECK_THAT(teach(lab, "new.yaml", marked + "qq", {"--terminal", "left"}).output, Contains("not written"));
  CHECK(teach(lab, "new.yaml", marked, {"--terminal", "left"}).status == 2);
  const auto tilted =
      "g0 258\n4d" + down_to(13) + "m1\ng38 258\n" + down_to(8) + "m3\ng0 204\n" + down_to(7) + "mred\nfw";
  CHECK_THAT(teach(lab, "new.yaml", tilted, {"--terminal", "left"}).output,
             Contains("Not written. The guess for '6' is far deeper"));
  CHECK_FALSE(exists(lab / "new.yaml"));
  CHECK_THAT(teach(lab, "new.yaml", "", {"--terminal", "lft"}).errors, Contains("did you mean 'left'"));
  CHECK_THAT(teach(lab, "config/models/touch.yaml", "").errors, Contains("does not say where it stands"));
  lab.edit(reference_rig, "../models/dot-matrix.yaml", "../../new.yaml");
  lab.edit(reference_rig, "safe_height: 24", "safe_height: high");
  CHECK(teach(lab, "new.yaml", "").status == 2);
}
