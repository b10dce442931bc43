#pragma once

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "tests/support/files.hpp"
#include "twin/bench.hpp"
#include "twin/twin.hpp"

namespace twin_tests {

inline std::filesystem::path bench_file(const std::string& name) {
  return support::source_path("config/twin/" + name + ".yaml");
}

/// Works a whole twin through its bytes, in the plainest way.
class BenchHost {
 public:
  struct Port {
    std::shared_ptr<protocols::Link> link;
    std::string heard;
    std::string closed_because;

    void open() {
      closed_because.clear();
      link->open({[] {}, [this](const std::string& bytes) { heard += bytes; },
                  [this](const std::string& cause) { closed_because = cause; }});
    }
  };

  /// Connects and homes, which takes under 5 s. G-code is then in rig coordinates.
  explicit BenchHost(const std::filesystem::path& file, uint64_t seed = 1, const std::vector<std::string>& faults = {})
      : bench(twin::load_bench(file)), rig(file, seed, faults), gantry{rig.gantry_link()}, feeder{rig.feeder_link()} {
    gantry.open();
    feeder.open();
    wait(1.1);
    gcode("$H");
    gcode("G92 X284 Y294 Z59");
  }

  void wait(common::Seconds duration) { rig.advance_to(now += duration); }

  void command(Port& port, const std::string& line) {
    port.heard.clear();
    port.link->write(line + "\n");
    while (port.heard.empty() && rig.next_event() != common::never) {
      now = std::min(rig.next_event(), now + longest_step);
      rig.advance_to(now);
    }
    REQUIRE_THAT(port.heard, Catch::StartsWith("ok"));
  }

  void gcode(const std::string& line) { command(gantry, line); }

  void go_to(twin::Vec2 place) {
    gcode("G0 Z24");
    gcode(fmt::format("G0 X{} Y{}", place.x, place.y));
    gcode("G4 P0");
  }

  void press(size_t terminal, const std::vector<std::string>& keys) {
    for (const std::string& name : keys) {
      const twin::Vec3 at = std::ranges::find(bench.terminals[terminal].keys, name, &twin::Key::name)->at;
      go_to(at.xy());
      gcode(fmt::format("G0 Z{}", at.z));
    }
    gcode("G0 Z24");
    gcode("G4 P0");
  }

  /// Up to and including the green key after the PIN.
  void pay(size_t terminal) {
    press(terminal, {"2", "0", "0", "green"});
    command(feeder, fmt::format("{} 120", terminal + 1));
    wait(2);
    press(terminal, {"1", "2", "3", "4", "green"});
  }

  cv::Mat capture(const std::shared_ptr<protocols::FrameSource>& camera) {
    cv::Mat image;
    camera->capture([&](const protocols::Capture& capture) { image = capture.image; });
    wait(0.05);
    REQUIRE_FALSE(image.empty());
    return image;
  }

  void stand_to_see(size_t terminal) { go_to(bench.terminals[terminal].display_centre - bench.camera_offset); }

  cv::Mat look_at(size_t terminal) {
    stand_to_see(terminal);
    wait(0.1);
    return capture(rig.carriage_camera());
  }

  twin::Bench bench;
  twin::Twin rig;
  Port gantry;
  Port feeder;
  common::Seconds now = 0;
  common::Seconds longest_step = common::never;
};

}  // namespace twin_tests
