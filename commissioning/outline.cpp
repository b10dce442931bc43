#include "commissioning/outline.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "common/text.hpp"

namespace commissioning {
namespace {

using vision::Quad;

constexpr double least_share_of_picture = 0.04;
constexpr double size_tolerance = 0.05;

common::Corners in_fractions(const Quad& quad, cv::Size picture) {
  common::Corners corners;
  std::ranges::transform(quad, corners.begin(), [&](cv::Point2f corner) {
    return common::Vec2{std::clamp(corner.x / picture.width, 0.F, 1.F),
                        std::clamp(corner.y / picture.height, 0.F, 1.F)};
  });
  return corners;
}

/// Clockwise, from the corner nearest to `first`.
Quad starting_near(Quad quad, cv::Point2f first) {
  if ((quad[1] - quad[0]).cross(quad[2] - quad[1]) < 0) std::ranges::reverse(quad);
  const auto distance = [&](cv::Point2f corner) { return cv::norm(corner - first); };
  std::rotate(quad.begin(), std::ranges::min_element(quad, {}, distance), quad.end());
  return quad;
}

std::optional<Quad> as_quad(const std::vector<cv::Point>& contour, cv::Size picture) {
  const double area = cv::contourArea(contour);
  if (area < least_share_of_picture * picture.area()) return std::nullopt;
  const cv::Rect box = cv::boundingRect(contour);
  if ((box & cv::Rect(2, 2, picture.width - 4, picture.height - 4)) != box) return std::nullopt;
  std::vector<cv::Point> hull;
  std::vector<cv::Point> corners;
  cv::convexHull(contour, hull);
  cv::approxPolyDP(hull, corners, 0.03 * cv::arcLength(hull, true), true);
  if (corners.size() != 4 || std::abs(cv::contourArea(corners) / area - 1) > 0.1) return std::nullopt;
  return starting_near({corners[0], corners[1], corners[2], corners[3]}, {0, 0});
}

/// Every large, closed outline with four sides, smallest first.
std::vector<Quad> outlines_in(const cv::Mat& frame) {
  const double shrink = std::min(1.0, 640.0 / frame.cols);
  cv::Mat smooth;
  cv::GaussianBlur(vision::resized(frame, cv::Size(cv::Size2d(frame.size()) * shrink)), smooth, {5, 5}, 0);
  std::vector<Quad> quads;
  for (const double contrast : {40, 80, 160}) {
    cv::Mat edges;
    cv::Canny(smooth, edges, contrast / 2, contrast);
    cv::dilate(edges, edges, cv::Mat());  // Closes the gaps at corners.
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(edges, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
    for (const auto& contour : contours) {
      const auto rough = as_quad(contour, smooth.size());
      if (rough) quads.push_back(vision::locate_display(frame, in_fractions(*rough, smooth.size())));
    }
  }
  std::ranges::sort(quads, {}, [](const Quad& quad) { return vision::size_of(quad).area(); });
  return quads;
}

double legibility(const vision::Reading& reading) {
  double sum = 0;
  for (const auto& line : reading.lines) sum += static_cast<double>(line.text.size()) * std::pow(line.confidence, 4);
  return reading.problem.empty() ? sum : 0;
}

}  // namespace

Quad in_pixels(const common::Corners& corners, cv::Size picture) {
  Quad quad;
  std::ranges::transform(corners, quad.begin(),
                         [&](common::Vec2 at) { return cv::Point2f(at.x * picture.width, at.y * picture.height); });
  return quad;
}

cv::Point2f centre_of(const Quad& quad) {
  return (quad[0] + quad[1] + quad[2] + quad[3]) / 4;
}

std::optional<Quad> find_outline_like(const cv::Mat& frame, const Quad& expected) {
  const auto wanted = vision::size_of(expected);
  std::optional<Quad> best;
  double least_misfit = size_tolerance;
  for (auto quad : outlines_in(frame)) {
    quad = starting_near(quad, expected[0] + centre_of(quad) - centre_of(expected));
    const auto size = vision::size_of(quad);
    const double misfit = std::max(std::abs(size.width / wanted.width - 1), std::abs(size.height / wanted.height - 1));
    if (misfit >= least_misfit) continue;
    least_misfit = misfit;
    best = quad;
  }
  return best;
}

std::optional<FoundDisplay> find_display(const cv::Mat& frame, vision::ScreenReader& reader,
                                         const std::string& language) {
  auto quads = outlines_in(frame);
  const cv::Point2f middle(frame.size() / 2);
  std::erase_if(quads, [&](const Quad& quad) { return cv::pointPolygonTest(quad, middle, false) < 0; });
  if (quads.empty()) return std::nullopt;
  // A little more than the smallest takes in a status bar, and much more would be the terminal's case.
  const double largest = 1.2 * vision::size_of(quads.front()).area();
  std::erase_if(quads, [&](const Quad& quad) { return vision::size_of(quad).area() > largest; });

  std::optional<FoundDisplay> best;
  double to_beat = 0;
  auto corners = in_fractions(quads.back(), frame.size());
  for (size_t turns = 0; turns < corners.size(); ++turns) {
    std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    auto reading = reader.read_display(frame, {.corners = corners, .language = language});
    if (legibility(reading) <= to_beat) continue;
    to_beat = legibility(reading);
    best = {corners, std::move(reading)};
  }
  return best;
}

cv::Point2d displacement(const cv::Mat& before, const cv::Mat& after, const Quad& area) {
  // What lies near the picture's edge may leave it.
  const cv::Rect inner(before.cols / 8, before.rows / 8, before.cols * 3 / 4, before.rows * 3 / 4);
  const auto around = vision::part_of(area, common::Area{{0, 1}, {0, 1}}.grown(0.2));
  const cv::Rect box = vision::box_around(around, before.size()) & inner;
  if (box.empty()) return {};
  const auto grey = [](const cv::Mat& picture) {
    cv::Mat result;
    cv::cvtColor(picture, result, cv::COLOR_BGR2GRAY);
    return result;
  };
  cv::Mat likeness;
  cv::matchTemplate(grey(after), grey(before(box)), likeness, cv::TM_CCOEFF_NORMED);
  cv::Point best;
  cv::minMaxLoc(likeness, nullptr, nullptr, nullptr, &best);
  return best - box.tl();
}

std::string quoted_lines(const vision::Reading& reading) {
  std::vector<std::string> texts(reading.lines.size());
  std::ranges::transform(reading.lines, texts.begin(), [](auto& line) { return '"' + line.text + '"'; });
  return common::join(texts, " / ");
}

}  // namespace commissioning
