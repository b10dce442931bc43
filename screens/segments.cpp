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

/// Much of any screen is flat, so the weaker edges are noise.
double faintest_edge(const cv::Mat1b& strength) {
  return std::max(3., 3.5 * quantile(strength, 0.35));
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

/// `smooth` is the picture at 1 / `reduction` of its size.
std::vector<Plate> plates_in(const cv::Mat1b& smooth, int reduction) {
  std::vector<Contour> outlines;
  cv::findContours(smooth, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Plate> plates;
  for (auto& outline : outlines) {
    const bool hole = cv::contourArea(outline, true) > 0;
    if (hole && reduction > 1) continue;
    for (auto& point : outline) point *= reduction;
    if (const auto plate = plate_of(outline, hole, smooth.size() * reduction)) plates.push_back(*plate);
  }
  return plates;
}

void merge_into(std::vector<Plate>& plates, const Plate& plate) {
  const auto known = std::ranges::find_if(plates, [&](const Plate& other) { return same_plate(other.box, plate.box); });
  if (known == plates.end()) {
    plates.push_back(plate);
  } else {
    *known = {known->box | plate.box, known->face & plate.face, std::max(known->squareness, plate.squareness)};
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
    const bool wiry = statistics(i, cv::CC_STAT_AREA) < 0.14 * box.area();  // A part of some outline.
    if (std::min(box.width, box.height) > 2 && !wiry) marks.push_back(grown(box, -1));
  }
  return marks;
}

}  // namespace

Segments segment(const cv::Mat& picture) {
  const auto strength = edge_strength(picture);
  const double faintest = faintest_edge(strength);
  Segments segments{.marks = marks_of(strength > std::max(16., 2 * faintest))};
  for (const double level : {faintest, 1.5 * faintest + 3, 2 * faintest + 12, 2 * faintest + 40}) {
    for (const auto& plate : plates_in(strength <= level, 1)) merge_into(segments.plates, plate);
  }
  // A soft, faint edge stands clear of the noise only from further away.
  cv::Mat half;
  cv::pyrDown(picture, half);
  const auto coarse = edge_strength(half);
  for (const double factor : {0.8, 1.3}) {
    for (const auto& plate : plates_in(coarse <= factor * faintest_edge(coarse), 2)) {
      const auto rivals = [&](const Plate& other) { return overlap_of(other.box, plate.box) > 0.3; };
      if (std::ranges::none_of(segments.plates, rivals)) segments.plates.push_back(plate);
    }
  }
  return segments;
}

bool is_blurred(const cv::Mat& picture) {
  // A sharp step is as high at any resolution. One blurred by 2.5 pixels shows this share of its height from afar.
  constexpr double least_share = 0.47;
  cv::Mat far;
  cv::pyrDown(picture, far);
  cv::pyrDown(far, far);
  return quantile(edge_strength(picture), 1) < least_share * quantile(edge_strength(far), 1);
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
