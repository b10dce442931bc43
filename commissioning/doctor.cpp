#include "commissioning/doctor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "commissioning/camera.hpp"
#include "commissioning/outline.hpp"
#include "commissioning/settings_check.hpp"
#include "commissioning/yaml_writer.hpp"
#include "common/text.hpp"
#include "protocols/feeder_driver.hpp"
#include "vision/expectation.hpp"

namespace commissioning {
namespace {

using common::Vec2;
using language::Terminal;
using Level = Finding::Level;

constexpr double probe_mm = 4;
constexpr double largest_shift_mm = 1;  // Half of what must be caught, and twice what a camera's tilt adds.
constexpr double largest_turn_degrees = 2;
constexpr double usual_display_width_mm = 65;  // A fixed camera cannot be moved to learn its scale.

class Doctor {
 public:
  Doctor(const language::Rig& rig, const Hardware& hardware, EventLoop& loop, Gantry& gantry,
         const std::function<void(const Finding&)>& report)
      : rig_(rig), hardware_(hardware), loop_(loop), gantry_(gantry), report_(report) {}

  void examine() {
    attempt("feeders", [&] { identify_feeders(); });
    attempt("gantry", [&] {
      if (!identify_gantry()) return report_({Level::warning, "gantry", "it is not moved until its settings fit"});
      for (const auto& terminal : rig_.terminals) attempt_moves(terminal.name, [&] { reach_keys(terminal); });
      attempt_moves("camera", [&] { examine_from_carriage(); });
      for (const auto& terminal : rig_.terminals) {
        if (terminal.camera) attempt_moves("camera of " + terminal.name, [&] { examine_with_own_camera(terminal); });
      }
    });
  }

 private:
  void attempt(const std::string& subject, const std::function<void()>& check) {
    try {
      check();
    } catch (const BoardFault& fault) {
      report_({Level::problem, subject, fault.what()});
    }
  }

  /// A fault of the gantry passes through, and ends the examination.
  void attempt_moves(const std::string& subject, const std::function<void()>& check) {
    try {
      check();
    } catch (const CameraFault& fault) {
      report_({Level::problem, subject, fault.what()});
    } catch (const planning::UnsafePath& unsafe) {
      report_({Level::problem, subject, std::string("a move to test it ") + unsafe.what()});
    }
  }

  void identify_feeders() {
    const bool used = std::ranges::any_of(rig_.terminals, [](auto& each) { return each.feeder || each.power_channel; });
    if (!used && rig_.feeders.address.empty()) return;
    Board board(loop_, *hardware_.feeders, protocols::FeederDriver());
    board.open();
    report_({Level::ok, "feeders", std::get<protocols::FeederDriver::Ready>(board.next_event()).firmware});
  }

  bool identify_gantry() {
    const auto ready = gantry_.connect();
    report_(
        {Level::ok, "gantry", ready.firmware + (rig_.gantry.homing ? ", homed" : ", with its origin where it stands")});
    const auto findings = check_settings(gantry_.settings(), rig_.gantry, ready.position);
    std::ranges::for_each(findings, report_);
    return std::ranges::none_of(findings, [](auto& finding) { return finding.level == Level::problem; });
  }

  // The way to every key has been planned. Passing over the outermost shows that the machine gets there too.
  void reach_keys(const Terminal& terminal) {
    if (const auto& touch = terminal.model->touch) {
      for (const auto& corner : touch->corners()) gantry_.cross_to(terminal.at + corner.xy());
      report_({Level::ok, terminal.name, "the whole touch screen is within reach"});
    }
    const auto& keys = terminal.model->keys;
    if (keys.empty()) return;
    for (const Vec2 outwards : {Vec2{-1, 0}, Vec2{0, 1}, Vec2{1, 0}, Vec2{0, -1}}) {
      const auto distance = [&](const language::Key& key) { return key.at.x * outwards.x + key.at.y * outwards.y; };
      gantry_.cross_to(terminal.at + std::ranges::max_element(keys, {}, distance)->at.xy());
    }
    report_({Level::ok, terminal.name, fmt::format("all {} keys are within reach", keys.size())});
  }

  void examine_from_carriage() {
    std::optional<Camera> camera;
    for (const auto& terminal : rig_.terminals) {
      const auto& model = *terminal.model;
      const bool seen =
          hardware_.carriage_camera && model.look_from && rig_.gantry.travel.contains(terminal.at + *model.look_from);
      if (!seen && !terminal.camera) {
        report_({Level::warning, terminal.name,
                 "no camera sees its display; the rig needs a 'camera', and the model a 'look_from'"});
      }
      if (!seen) continue;
      const Vec2 viewpoint = terminal.at + *model.look_from;
      gantry_.cross_to(viewpoint);
      if (!camera) {
        camera.emplace(loop_, *hardware_.carriage_camera, rig_.camera);
        if (!check_lag("camera", *camera, viewpoint + probe_from(viewpoint, {1, 0}), 0.5)) return;
      }
      examine_display(terminal, *camera, model.corners, true);
    }
  }

  void examine_with_own_camera(const Terminal& terminal) {
    Camera camera(loop_, *hardware_.fixed_cameras.at(terminal.name), terminal.camera->setup);
    const auto blocked = terminal.camera->blocked_within.moved(terminal.at);
    const auto middle = [](common::Range range, common::Range travel) {
      return std::clamp((range.low + range.high) / 2, travel.low, travel.high);
    };
    const Vec2 in_the_way{middle(blocked.x, rig_.gantry.travel.x), middle(blocked.y, rig_.gantry.travel.y)};
    gantry_.cross_to(in_the_way);
    gantry_.clear_view_of(terminal);
    if (!check_lag("camera of " + terminal.name, camera, in_the_way, 1)) return;
    examine_display(terminal, camera, terminal.camera->corners, false);
  }

  /// A short move along an axis, in whichever direction has room.
  Vec2 probe_from(Vec2 point, Vec2 axis) const {
    return axis * (rig_.gantry.travel.contains(point + axis * probe_mm) ? probe_mm : -probe_mm);
  }

  /// Times the move from here to `away`, which shows in the picture by that share of its time at the latest.
  bool check_lag(const std::string& subject, Camera& camera, Vec2 away, double shows_by) {
    const Vec2 here = gantry_.position().xy();
    std::array<common::Range, 3> lags;
    Seconds until_still = Camera::longest_lag;
    for (auto& lag : lags) {
      loop_.sleep(until_still);
      const auto measured = camera.measure_lag([&] { return gantry_.begin_crossing_to(away) * shows_by; });
      gantry_.finish();
      gantry_.cross_to(here);
      if (!measured) {
        report_(
            {Level::problem, subject,
             fmt::format("its picture did not change within {:g} s of the gantry moving; check that it is the right "
                         "camera, that it has light, and that the motors have power",
                         Camera::longest_lag)});
        return false;
      }
      lag = *measured;
      until_still = lag.high + camera.setup().settle + 0.2;
    }
    // The median, so that one hiccup of this computer is not laid on the camera.
    const auto median = [&](double common::Range::*bound) {
      std::ranges::sort(lags, {}, bound);
      return lags[1].*bound;
    };
    report_lag(subject, camera, {median(&common::Range::low), median(&common::Range::high)});
    return true;
  }

  void report_lag(const std::string& subject, Camera& camera, common::Range lag) {
    const Seconds given = camera.setup().lag;
    const auto measured =
        fmt::format("its pictures are live, and {:.0f} to {:.0f} ms old", lag.low * 1000, lag.high * 1000);
    if (lag.high <= given) {
      return report_({Level::ok, subject, fmt::format("{}; 'lag' allows {:.0f} ms", measured, given * 1000)});
    }
    const Seconds enough = std::ceil(lag.high * 15) / 10;  // Half as much again, in tenths.
    camera.allow_for_lag(enough);
    report_({lag.low > given ? Level::problem : Level::warning, subject,
             fmt::format(
                 "{}, but 'lag' allows only {:.0f} ms, so an old screen could decide a verdict; set 'lag: {:.0f}ms'",
                 measured, given * 1000, enough * 1000)});
  }

  // The corners that a model or rig holds for reading are also the reference for the plate's place.
  void examine_display(const Terminal& terminal, Camera& camera, const std::optional<common::Corners>& corners,
                       bool on_carriage) {
    const cv::Mat frame = camera.look();
    const bool used_for_reading = on_carriage != terminal.camera.has_value();
    if (used_for_reading) read_display(terminal, frame, corners);
    if (!corners) return suggest_corners(terminal, frame, on_carriage);
    const auto expected = in_pixels(*corners, frame.size());
    const auto found = find_outline_like(frame, expected);
    if (!found) {
      return report_(
          {Level::problem, terminal.name,
           "no display of the expected size lies wholly in the picture; check that the right plate is in its "
           "place, that the terminal is on, and that the camera has not moved"});
    }
    const cv::Point2d shift_px = centre_of(*found) - centre_of(expected);
    const auto along = [](const vision::Quad& quad) { return quad[1] - quad[0] + quad[2] - quad[3]; };
    const double turn = std::atan2(along(expected).cross(along(*found)), along(expected).dot(along(*found)));
    if (const double degrees = std::abs(turn) * 180 / std::numbers::pi; degrees > largest_turn_degrees) {
      return report_({Level::problem, terminal.name,
                      fmt::format("its plate or the camera has turned by {:.1f} degrees; straighten it", degrees)});
    }
    if (on_carriage) return report_shift(terminal, in_millimetres(shift_px, camera, frame, *found));
    const double shift_mm = cv::norm(shift_px) * usual_display_width_mm / vision::size_of(expected).width;
    if (shift_mm <= largest_shift_mm)
      return report_({Level::ok, terminal.name, "its own camera sees the plate in place"});
    report_({Level::problem, terminal.name,
             fmt::format("its plate or its own camera has shifted by about {:.1f} mm; seat it again", shift_mm)});
  }

  void read_display(const Terminal& terminal, const cv::Mat& frame, const std::optional<common::Corners>& corners) {
    const auto reading = reader_.read_display(frame, {corners, terminal.model->region, terminal.language()});
    if (!reading.problem.empty()) return report_({Level::problem, terminal.name, reading.problem});
    const auto idle = terminal.screen_texts(terminal.model->idle_screen);
    if (idle.empty() || vision::find(reading, {.pattern = idle[0]}).presence == vision::Finding::Presence::present) {
      return report_({Level::ok, terminal.name, "its display shows " + quoted_lines(reading)});
    }
    // Any other screen may hold a card number, which is not repeated here.
    report_({Level::warning, terminal.name,
             fmt::format("its display can be read, but does not show the idle text \"{}\"", idle[0])});
  }

  void suggest_corners(const Terminal& terminal, const cv::Mat& frame, bool on_carriage) {
    const auto found = find_display(frame, reader_, terminal.language());
    const auto advice =
        found ? fmt::format("if it is in place, add 'corners: {}' under {}", to_node(found->corners).to_string(),
                            on_carriage ? "the model's 'display'" : "its 'camera'")
              : "no outline was found in the middle of the picture either";
    report_({Level::warning, terminal.name, "without the display's corners a shifted plate goes unnoticed; " + advice});
  }

  /// Two short moves show how the picture's pixels lie on the table, however the camera is mounted.
  Vec2 in_millimetres(cv::Point2d shift_px, Camera& camera, const cv::Mat& frame, const vision::Quad& display) {
    const Vec2 here = gantry_.position().xy();
    const auto px_per_mm_along = [&](Vec2 axis) {
      const Vec2 probe = probe_from(here, axis);
      gantry_.cross_to(here + probe);
      // The camera moving one way looks like the plate moving the other.
      return displacement(frame, camera.look(), display) / -(probe.x + probe.y);
    };
    const auto x = px_per_mm_along({1, 0});
    const auto y = px_per_mm_along({0, 1});
    const double area = x.cross(y);
    if (std::abs(area) < std::max(1.0, 0.5 * std::max(x.dot(x), y.dot(y)))) {
      throw CameraFault(
          "its picture does not follow the gantry alike in X and Y; check its mount, the motors, $100 and $101");
    }
    return {shift_px.cross(y) / area, x.cross(shift_px) / area};
  }

  void report_shift(const Terminal& terminal, Vec2 shift) {
    if (shift.length() <= largest_shift_mm) {
      return report_({Level::ok, terminal.name, fmt::format("its plate is in place, to {:.1f} mm", shift.length())});
    }
    const Vec2 at = terminal.at + shift;
    report_(
        {Level::problem, terminal.name,
         fmt::format("its plate has shifted by {:.1f} mm; seat it again, or set 'at: [{:.1f}, {:.1f}]'. If all have "
                     "shifted alike, suspect the camera's mount or the gantry's origin instead",
                     shift.length(), at.x, at.y)});
  }

  const language::Rig& rig_;
  const Hardware& hardware_;
  EventLoop& loop_;
  Gantry& gantry_;
  const std::function<void(const Finding&)>& report_;
  vision::ScreenReader reader_;
};

}  // namespace

void examine(const language::Rig& rig, const Hardware& hardware, EventLoop& loop, Gantry& gantry,
             const std::function<void(const Finding&)>& report) {
  Doctor(rig, hardware, loop, gantry, report).examine();
}

}  // namespace commissioning
