#include "screens/segments.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "screens/grouping.hpp"
#include "screens/levels.hpp"

namespace screens {
namespace {

using Contour = std::vector<cv::Point>;

constexpr int half_edge_px = 2;

/// About the height of the step in colour at each pixel.
cv::Mat1b edge_strength(const cv::Mat& picture) {
  cv::Mat smooth;
  cv::GaussianBlur(picture, smooth, {3, 3}, 0);
  const auto slope = [&](int across, int down) {
    cv::Mat steps;
    cv::Sobel(smooth, steps, CV_16S, across, down);
    cv::convertScaleAbs(steps, steps, 0.25);
    return greatest_channel(steps);
  };
  const cv::Mat across = slope(1, 0);
  const cv::Mat down = slope(0, 1);
  cv::Mat1b strength;
  cv::addWeighted(cv::max(across, down), 1, cv::min(across, down), 0.4, 0, strength);
  return strength;
}

/// From the outline of a smooth area, or of a hole in one.
std::optional<Plate> plate_of(const Contour& outline, bool hole, cv::Size picture) {
  constexpr int least_side_px = 12;
  const auto box = cv::boundingRect(outline);
  if (std::min(box.width, box.height) < least_side_px || box.area() > 0.96 * picture.area()) return std::nullopt;
  Contour hull;
  cv::convexHull(outline, hull);
  const double hull_area = cv::contourArea(hull);
  const double solidity = cv::contourArea(outline) / hull_area;
  const double squareness = hull_area / ((box.width - 1) * (box.height - 1));
  if (hole) {
    // A word leaves a hole too, so only what is large and square counts: a panel made of several surfaces.
    if (box.area() < 0.08 * picture.area() || solidity < 0.97 || squareness < 0.95) return std::nullopt;
    return Plate{grown(box, -half_edge_px), grown(box, -2 * half_edge_px), squareness};
  }
  const bool letter_shaped = squareness < 0.9 && box.width < 0.85 * box.height;
  if (solidity < 0.88 || squareness < 0.74 || letter_shaped) return std::nullopt;
  return Plate{grown(box, half_edge_px) & cv::Rect({}, picture), box, squareness};
}

bool same_plate(const cv::Rect& a, const cv::Rect& b) {
  const double slack = std::clamp(0.2 * std::min({a.width, a.height, b.width, b.height}), 4., 10.);
  return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.br().x - b.br().x),
                   std::abs(a.br().y - b.br().y)}) <= slack;
}

void add_plates(const cv::Mat1b& smooth, std::vector<Plate>& plates) {
  std::vector<Contour> outlines;
  cv::findContours(smooth, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  for (const auto& outline : outlines) {
    const auto plate = plate_of(outline, cv::contourArea(outline, true) > 0, smooth.size());
    if (!plate) continue;
    const auto known =
        std::ranges::find_if(plates, [&](const Plate& other) { return same_plate(other.box, plate->box); });
    if (known == plates.end()) {
      plates.push_back(*plate);
    } else {
      *known = {known->box | plate->box, known->face & plate->face, std::max(known->squareness, plate->squareness)};
    }
  }
}

std::vector<cv::Rect> marks_of(const cv::Mat1b& edges) {
  cv::Mat labels;
  cv::Mat1i statistics;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(edges, labels, statistics, centres);
  std::vector<cv::Rect> marks;
  for (int i = 1; i < count; ++i) {
    const cv::Rect box(statistics(i, cv::CC_STAT_LEFT), statistics(i, cv::CC_STAT_TOP),
                       statistics(i, cv::CC_STAT_WIDTH), statistics(i, cv::CC_STAT_HEIGHT));
    if (std::min(box.width, box.height) > 2) marks.push_back(grown(box, -1));
  }
  return marks;
}

}  // namespace

Segments segment(const cv::Mat& picture) {
  const auto strength = edge_strength(picture);
  // Much of any screen is flat, so the weaker edges are noise.
  const double faintest = std::max(3., 3.5 * quantile(strength, 0.35));
  Segments segments{.marks = marks_of(strength > std::max(16., 2 * faintest))};
  for (const double level : {faintest, 1.5 * faintest + 3, 2 * faintest + 12, 2 * faintest + 40}) {
    add_plates(strength <= level, segments.plates);
  }
  return segments;
}

Ink ink_in(const cv::Mat& picture, const cv::Rect& box) {
  const auto area = grown(box, 1) & cv::Rect({}, picture.size());
  cv::Mat1b rim(area.size(), 255);
  if (std::min(rim.cols, rim.rows) > 4) rim(grown({{}, rim.size()}, -2)) = 0;
  Ink ink{.ground = median_colour(picture(area), rim)};
  cv::Mat difference;
  cv::absdiff(picture(area), cv::Scalar(ink.ground), difference);
  const auto depth = greatest_channel(difference);
  ink.contrast = quantile(depth, 0.98);
  ink.peak = quantile(greatest_channel(picture(area)), 0.98);
  ink.box = cv::boundingRect(cv::Mat(depth >= ink.contrast / 2)) + area.tl();
  return ink;
}

}  // namespace screens
