// What the twin costs its host: CPU time a frame and a key press.
#include <fmt/core.h>

#include <ctime>
#include <functional>
#include <string>

#include "tests/support/files.hpp"
#include "twin/screen_samples.hpp"
#include "twin/twin.hpp"

namespace {

void report(const std::string& work, int repeats, const std::function<void(int)>& action) {
  const std::clock_t start = std::clock();
  for (int index = 0; index < repeats; ++index) action(index);
  fmt::print("{:<44}{:.3f} ms\n", work, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / repeats);
}

}  // namespace

int main() {
  twin::Twin rig(support::source_path("config/twin/twin.yaml"), 1);
  common::Seconds now = 0;
  const auto send = [&](const std::string& gcode) {
    rig.gantry_link()->write(gcode);
    while (rig.next_event() != common::never) rig.advance_to(now = rig.next_event());
    rig.advance_to(now += 0.2);
  };
  const auto frame = [&] {
    rig.carriage_camera()->capture([](const protocols::Capture&) {});
    rig.advance_to(now += 0.05);
  };
  rig.gantry_link()->open({});
  for (const char* gcode : {"", "$H\n", "G92 X284 Y294 Z59\nG0 X30 Y78\n"}) send(gcode);

  report("A frame of a screen seen lately", 2000, [&](int) { frame(); });
  report("A frame of a new screen or place", 600, [&](int index) {
    send(fmt::format("G0 X{} Y{}\n", 30 + index % 3 * 103, 78 - index % 3 * 20 - index * 0.025));
    frame();
  });
  send("G0 X0 Y258\n");
  report("A hop and a key press", 2000,
         [&](int index) { send(fmt::format("G0 Z12.5\nG0 X{}\nG0 Z8\nG0 Z12.5\nG4 P0\n", index % 2 * 17)); });
  report("A sample screen", 300, [](int index) {
    twin::sample_screen(static_cast<twin::DisplayKind>(index % 3), {"Amount", "20,00 €"}, index);
  });
  return rig.counters().collisions == 0 ? 0 : 1;
}
