#include "vision/screen_reader.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "vision/rectify.hpp"
#include "vision/screen_memory.hpp"
#include "vision/symbols.hpp"
#include "vision/text_reader.hpp"

namespace vision {

constexpr int least_side_px = 8;

std::string camera_problem(const cv::Mat& frame) {
  constexpr double least_contrast = 8;
  if (frame.cols < least_side_px || frame.rows < least_side_px) return "the camera gave no picture";
  cv::Mat coarse;
  cv::cvtColor(frame, coarse, cv::COLOR_BGR2GRAY);
  cv::blur(resized(coarse, {160, 120}), coarse, {3, 3});
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(coarse, &darkest, &brightest);
  if (brightest - darkest >= least_contrast) return {};
  if (brightest < 40) return "the picture is black; check the camera and the lighting";
  if (darkest > 215) return "the picture is saturated; check the camera's exposure";
  return "the picture is blank; check the camera";
}

std::string screen_problem(const std::vector<TextLine>& lines) {
  int characters = 0;
  int doubted = 0;
  bool any_doubt = false;
  for (const auto& line : lines) {
    for (const auto& symbol : symbols_of(line)) {
      any_doubt = any_doubt || symbol.doubted;
      if (!is_letter(symbol.point) && !is_digit(symbol.point)) continue;
      ++characters;
      doubted += symbol.doubted ? 1 : 0;
    }
  }
  if (lines.empty()) return "the display is dark or shows no text";
  const bool unreadable = characters == 0 ? any_doubt : 2 * doubted > characters;
  return unreadable ? "the display's text is unreadable; check focus, shake, glare and the display's corners" : "";
}

namespace {

/// `to_given` maps the picture that was read to the one of `given` size.
Reading reading_of(const std::vector<PlacedLine>& placed, const cv::Matx33d& to_given, cv::Size given) {
  Reading reading;
  for (const auto& [line, outlines, cap_px] : placed) {
    cv::Rect box;
    for (const auto& outline : outlines) box |= box_around(transformed(outline, to_given), given);
    reading.lines.push_back(line);
    reading.lines.back().box = {box.x, box.y, box.width, box.height};
  }
  reading.problem = screen_problem(reading.lines);
  return reading;
}

bool beyond_doubt(const Reading& reading) {
  return reading.problem.empty() && std::ranges::all_of(reading.lines, [](const TextLine& line) {
           return std::ranges::none_of(symbols_of(line), [](const Symbol& s) { return s.doubted || s.gap_doubted; });
         });
}

constexpr float most_cut_out_pixels = 400'000;

// Sizes that the line finder starts with. A display that is cut out needs less than a photograph around one.
constexpr double photo_finder_pixels = 60'000;
constexpr double display_finder_pixels = 36'000;

/// The smallest rectangle around the picture whose top has this slope.
Quad tilted_around(cv::Size2f picture, float slope) {
  const float angle = std::atan(slope);
  const float along = std::cos(angle);
  const float across = std::abs(std::sin(angle));
  const cv::Size2f size(picture.width * along + picture.height * across,
                        picture.width * across + picture.height * along);
  Quad corners;
  cv::RotatedRect(cv::Point2f(picture) / 2, size, angle * 180 / CV_PI).points(corners.data());
  return {corners[1], corners[2], corners[3], corners[0]};  // OpenCV starts from the bottom left.
}

}  // namespace

struct ScreenReader::Engines {
  TextReader text;
  ScreenMemory memory;
};

ScreenReader::ScreenReader() {
  static std::once_flag once;
  std::call_once(once, cv::setNumThreads, 0);  // Readers run side by side, each on a thread of its own.
  engines_ = std::make_unique<Engines>();
}

ScreenReader::~ScreenReader() = default;

Reading ScreenReader::read_photo(const cv::Mat& photo, const std::string& language) {
  if (auto problem = camera_problem(photo); !problem.empty()) return {.problem = problem, .camera_at_fault = true};
  constexpr float steepest_slope = 0.14F;  // About 8 degrees. Beyond it the finder starts to mix rows.
  auto& text = engines_->text;
  const auto bands = text.find(photo, photo_finder_pixels);
  const float slope = typical(bands, &Band::slope);
  if (std::abs(slope) <= steepest_slope) {
    return reading_of(text.read_rows(photo, rows_of(bands), {language}), cv::Matx33d::eye(), photo.size());
  }
  const auto area = tilted_around(photo.size(), slope);
  const cv::Size level = size_of(area) * std::min(1.F, std::sqrt(most_cut_out_pixels / size_of(area).area()));
  const double finder_pixels = photo_finder_pixels * std::min<double>(1.5, size_of(area).area() / photo.total());
  const auto lines = text.read(cut_out(photo, area, level), {language, finder_pixels});
  return reading_of(lines, homography_to(area, level), photo.size());
}

Reading ScreenReader::read_display(const cv::Mat& frame, const DisplaySetup& setup) {
  constexpr common::Area whole{{0, 1}, {0, 1}};
  if (auto reading = engines_->memory.recall(frame, setup)) return *reading;
  if (auto problem = camera_problem(frame); !problem.empty()) return {.problem = problem, .camera_at_fault = true};
  const auto display = setup.corners ? locate_display(frame, *setup.corners) : quad_of(cv::Rect({}, frame.size()));
  const auto area = part_of(display, setup.region.value_or(setup.corners ? whole.grown(0.015) : whole));
  const auto size = size_of(area);
  const double shrink = std::min(1.F, std::sqrt(most_cut_out_pixels / size.area()));
  if (!(std::min(size.width, size.height) * shrink >= least_side_px)) {
    return {.problem = "the area to read is too small; check the display's corners and the region"};
  }
  const cv::Size upright = size * static_cast<float>(shrink);
  const double finder_pixels =
      std::min<double>(setup.corners ? display_finder_pixels : photo_finder_pixels, 2 * size.area());
  const auto lines = engines_->text.read(cut_out(frame, area, upright), {setup.language, finder_pixels, true});
  auto reading = reading_of(lines, homography_to(area, upright), frame.size());
  if (beyond_doubt(reading)) {
    const float cap_px = std::ranges::min(lines, {}, &PlacedLine::cap_px).cap_px / shrink;
    engines_->memory.remember(frame, setup, reading, box_around(area, frame.size()), cap_px);
  }
  return reading;
}

}  // namespace vision
