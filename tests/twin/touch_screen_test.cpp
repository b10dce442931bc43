#include "twin/touch_screen.hpp"

#include "tests/twin/bench_host.hpp"

namespace {

using Lines = std::vector<std::string>;

/// Touches the wide terminal at pixels of its 800 x 480 display. Full press is at Z 10.
class WideGlass : public twin_tests::BenchHost {
 public:
  explicit WideGlass(const std::vector<std::string>& faults = {})
      : BenchHost(twin_tests::bench_file("touch-bench"), 1, faults) {}

  void touch(cv::Point from, std::optional<cv::Point> to = {}, double z = 10) {
    go_to(on_rig(from));
    gcode(fmt::format("G0 Z{}", z));
    gcode("G4 P0.1");
    if (to) gcode(fmt::format("G1 X{} Y{} F3000", on_rig(*to).x, on_rig(*to).y));
    gcode("G0 Z24");
    gcode("G4 P0.4");
  }

  Lines lines() const { return rig.screen("left"); }

 private:
  static twin::Vec2 on_rig(cv::Point pixel) { return {40 + (pixel.x - 400) * 0.0875, 258 - (pixel.y - 240) * 0.0875}; }
};

const cv::Point key_eight{596, 295};
const cv::Point tip_button{208, 309};
const cv::Point slider_knob{162, 344};

}  // namespace

TEST_CASE("glass registers only a full press that lands and lifts on one button") {
  WideGlass glass;
  glass.touch({535, 295});               // Between two keys.
  glass.touch(key_eight, {}, 11);        // Too light.
  glass.touch(key_eight, {{718, 295}});  // Slides onto the nine.
  CHECK(glass.lines() == Lines{"Terminal ready"});
  glass.touch(key_eight);
  CHECK(glass.lines() == Lines{"Amount", "0,08 €"});
  CHECK(glass.rig.counters().collisions == 0);
}

TEST_CASE("pushing glass too far, or sliding off it, is a collision") {
  WideGlass glass;
  glass.touch(key_eight, {}, 9);
  CHECK(glass.rig.counters().collisions == 1);
  glass.touch(key_eight, {{830, 295}});
  CHECK(glass.rig.counters().collisions == 2);
}

TEST_CASE("the tip dialog covers the keypad, and its knob must be dragged") {
  WideGlass glass;
  glass.touch(key_eight);
  glass.touch(tip_button);
  glass.touch({750, 295});  // The nine, beside the dialog.
  glass.touch(slider_knob);
  glass.touch(slider_knob, {{280, 344}});
  CHECK(glass.lines() == Lines{"Amount", "0,08 €"});
  glass.touch(slider_knob, {{600, 344}});
  CHECK(glass.lines() == Lines{"Amount", "5,00 €", "Tip 4,92 €"});
  CHECK(glass.rig.counters().collisions == 0);
}

TEST_CASE("a disabled button ignores the finger") {
  WideGlass glass({"button-disabled:left@0s"});
  glass.touch(key_eight);
  glass.touch(tip_button);
  glass.touch(key_eight);
  CHECK(glass.lines() == Lines{"Amount", "0,88 €"});
}

TEST_CASE("a PIN pad is shuffled as often as its setting says") {
  const auto [shuffle, orders] = GENERATE(table<twin::Shuffle, size_t>(
      {{twin::Shuffle::never, 1}, {twin::Shuffle::each_pin, 2}, {twin::Shuffle::each_key, 4}}));
  twin::PaymentTerminal terminal({.shuffle = shuffle}, twin::Random(1, "pad"));
  terminal.set_card(true, 0);
  std::set<std::string> seen{terminal.page().digits};
  common::Seconds now = 0;
  for (const auto* key : {"5", "green", "1", "2"}) {
    terminal.press(key, now);
    terminal.advance_to(now += 3);
    seen.insert(terminal.page().digits);
  }
  CHECK(seen.size() == orders);
  for (const auto& order : seen) CHECK(std::ranges::is_permutation(order, std::string("0123456789")));
}
