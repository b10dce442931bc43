#include <catch2/catch.hpp>
#include <opencv2/core.hpp>
#include <set>

#include "tests/twin/bench_host.hpp"
#include "twin/dot_font.hpp"
#include "twin/screen_samples.hpp"

namespace twin_tests {
namespace {

/// Differences of more than noise can make.
int changed_values(const cv::Mat& a, const cv::Mat& b) {
  cv::Mat difference;
  cv::absdiff(a, b, difference);
  return cv::countNonZero(difference.reshape(1) > 45);
}

}  // namespace

TEST_CASE("the camera sees what lies under it, with fresh noise") {
  BenchHost host(bench_file("twin"));
  const size_t terminal = GENERATE(0, 1, 2);
  const cv::Mat ready = host.look_at(terminal);
  CHECK(ready.size() == cv::Size(640, 480));
  CHECK(ready.type() == CV_8UC3);
  const cv::Mat again = host.capture(host.rig.carriage_camera());
  CHECK(cv::norm(ready, again) > 0);
  CHECK(changed_values(ready, again) == 0);

  host.press((terminal + 1) % 3, {"1"});
  CHECK(changed_values(ready, host.look_at(terminal)) == 0);
  host.go_to(host.rig.tool().xy() + twin::Vec2{2, 0});
  host.wait(1);
  CHECK(changed_values(ready, host.capture(host.rig.carriage_camera())) > 1000);
  host.press(terminal, {"1"});
  CHECK(changed_values(ready, host.look_at(terminal)) > 1000);
}

TEST_CASE("a frame is smeared until the carriage has settled") {
  BenchHost host(bench_file("reference"));
  host.stand_to_see(0);
  const cv::Mat shaken = host.capture(host.rig.carriage_camera());
  host.wait(0.05);
  const cv::Mat settled = host.capture(host.rig.carriage_camera());
  host.wait(1);
  const cv::Mat still = host.capture(host.rig.carriage_camera());
  CHECK(changed_values(shaken, still) > 1000);
  CHECK(changed_values(settled, still) == 0);
}

TEST_CASE("the gantry blocks a fixed camera only from over its terminal") {
  CHECK(twin::Twin(bench_file("reference"), 1).fixed_camera("middle") == nullptr);
  BenchHost host(bench_file("fixed-cameras"));
  const auto camera = host.rig.fixed_camera("middle");
  const cv::Mat clear = host.capture(camera);
  const auto [x, y, blocks] = GENERATE(table<double, double, bool>(
      {{100, 258, true}, {138, 204, true}, {43, 276, false}, {200, 258, false}, {120, 188, false}}));
  host.go_to({x, y});
  CHECK((changed_values(clear, host.capture(camera)) > 0) == blocks);
}

TEST_CASE("a sample's corners hold its display, and its lines stay in their region") {
  using enum twin::DisplayKind;
  const twin::DisplayKind kind = GENERATE(dot_matrix, colour_tft, touch);
  const twin::Screen lines{"Kortet är spärrat", "Ta ut kortet", "4111 1111 1111 1111"};
  const twin::ScreenSample sample = twin::sample_screen(kind, lines, 3, 0);
  const twin::Vec2 size = sample.corners[2] - sample.corners[0];
  const cv::Rect display(sample.corners[0].x * 640, sample.corners[0].y * 480, size.x * 640, size.y * 480);
  const cv::Rect region(display.x, display.y, display.width, display.height * sample.text_region.y.high);

  const cv::Mat other = twin::sample_screen(kind, {" "}, 3, 0).image;
  CHECK(changed_values(sample.image, other) > 1000);
  CHECK(changed_values(sample.image(region), other(region)) == changed_values(sample.image, other));
  const cv::Mat dark = twin::sample_screen(kind, {}, 3, 0).image;
  CHECK(changed_values(other(display), dark(display)) > 0.99 * changed_values(other, dark));
  CHECK(cv::norm(twin::sample_screen(kind, lines, 3, 0).image, sample.image) == 0);
}

TEST_CASE("no two characters of the dot font look alike") {
  const std::u32string characters = U"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyzÄÖÅäöå€$£*,.:?@_ ";
  std::set<uint64_t> shapes;
  for (const char32_t character : characters) {
    uint64_t shape = 0;
    for (int dot = 0; dot < 40; ++dot) shape = shape * 2 + (twin::glyph_has_dot(character, dot % 5, dot / 5) ? 1 : 0);
    shapes.insert(shape);
  }
  CHECK(shapes.size() == characters.size());
}

}  // namespace twin_tests
