#include "vision/rectify.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace vision {
namespace {

// Each side is searched in a strip along it, which reaches this share of the display's mean size to either side.
constexpr float strip_reach = 0.11F;
constexpr int strip_half_rows = 24;
constexpr int strip_columns = 24;

/// How sharply the colour changes from row to row.
cv::Mat1f steps_across(const cv::Mat& strip) {
  cv::Mat columns;
  strip.convertTo(columns, CV_32F);
  cv::resize(columns, columns, {strip_columns, strip.rows}, 0, 0, cv::INTER_AREA);
  cv::Mat1f steps(columns.size(), 0.F);
  for (int y = 1; y + 1 < steps.rows; ++y) {
    for (int x = 0; x < steps.cols; ++x) {
      steps(y, x) = cv::norm(columns.at<cv::Vec3f>(y + 1, x) - columns.at<cv::Vec3f>(y - 1, x));
    }
  }
  return steps;
}

/// How far the edge lies from the strip's middle at its two ends, in rows.
cv::Vec2f edge_offsets(const cv::Mat1f& steps) {
  constexpr float faintest_edge = 10;
  constexpr int most_slant_rows = 20;
  cv::Vec2f offsets;
  float best = 0;
  std::array<float, strip_columns> along{};
  for (int first = 1; first + 1 < steps.rows; ++first) {
    const int highest_last = std::min(steps.rows - 2, first + most_slant_rows);
    for (int last = std::max(1, first - most_slant_rows); last <= highest_last; ++last) {
      float sum = 0;
      int faint = 0;
      for (int x = 0; x < strip_columns && faint <= strip_columns / 8; ++x) {
        along[x] = steps(cvRound(first + (last - first) * (x + 0.5F) / strip_columns), x);
        sum += std::sqrt(along[x]);
        faint += along[x] < faintest_edge ? 1 : 0;
      }
      // An edge runs all the way, which a row of text does not. Of two edges the nearer is the likelier.
      if (faint > strip_columns / 8) continue;
      const float distance = std::abs((first + last) / 2.F - strip_half_rows) / strip_half_rows;
      const float score = sum * (1 - 0.5F * distance * distance);
      if (score > best) {
        best = score;
        offsets = cv::Vec2f(first - strip_half_rows, last - strip_half_rows);
      }
    }
  }
  return offsets;
}

/// The display's edge near the side from `from` to `to`, as a line in homogeneous coordinates.
cv::Vec3d edge_near(const cv::Mat& frame, cv::Point2f from, cv::Point2f to, float reach_px) {
  const cv::Point2f along = to - from;
  const cv::Point2f row = cv::Point2f(-along.y, along.x) * (reach_px / strip_half_rows / cv::norm(along));
  const cv::Point2f reach = row * (strip_half_rows + 0.5F);
  from += along * 0.08F;
  to -= along * 0.08F;
  const cv::Size size(4 * strip_columns, 2 * strip_half_rows + 1);
  const auto offsets =
      edge_offsets(steps_across(cut_out(frame, {from - reach, to - reach, to + reach, from + reach}, size)));
  from += row * offsets[0];
  to += row * offsets[1];
  return cv::Vec3d(from.x, from.y, 1).cross({to.x, to.y, 1});
}

}  // namespace

Quad quad_of(const cv::Rect2f& rectangle) {
  return {rectangle.tl(), {rectangle.br().x, rectangle.y}, rectangle.br(), {rectangle.x, rectangle.br().y}};
}

Quad transformed(const Quad& quad, const cv::Matx33d& homography) {
  Quad result;
  cv::perspectiveTransform(quad, result, homography);
  return result;
}

cv::Rect box_around(const Quad& quad, cv::Size picture) {
  return cv::boundingRect(quad) & cv::Rect({}, picture);
}

cv::Size2f size_of(const Quad& quad) {
  const auto side = [&](int from, int to) { return static_cast<float>(cv::norm(quad[to] - quad[from])); };
  return {(side(0, 1) + side(3, 2)) / 2, (side(0, 3) + side(1, 2)) / 2};
}

cv::Matx33d homography_to(const Quad& quad, cv::Size2f size) {
  return cv::getPerspectiveTransform(quad_of({{}, size}).data(), quad.data());
}

cv::Mat resized(const cv::Mat& picture, cv::Size size) {
  // OpenCV averages fast only by whole factors.
  cv::Mat result = picture;
  while (result.cols >= 2 * size.width && result.rows >= 2 * size.height) {
    if (result.cols % 2 != 0 || result.rows % 2 != 0) cv::resize(result, result, result.size() / 2 * 2);
    cv::resize(result, result, result.size() / 2, 0, 0, cv::INTER_AREA);
  }
  cv::resize(result, result, size, 0, 0, result.rows > 1.3 * size.height ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

cv::Mat cut_out(const cv::Mat& picture, const Quad& quad, cv::Size size) {
  // Sampling at full size and then averaging keeps a display's dots from turning into moire.
  const auto source = size_of(quad);
  const auto factor = [](float from, int to) { return std::clamp(cvCeil(from / to - 0.25F), 1, 6); };
  const cv::Size sampled(size.width * factor(source.width, size.width),
                         size.height * factor(source.height, size.height));
  // Corners count from a pixel's edge, and OpenCV from its centre.
  const auto shift = [](double by) { return cv::Matx33d(1, 0, by, 0, 1, by, 0, 0, 1); };
  cv::Mat upright;
  cv::warpPerspective(picture, upright, shift(-0.5) * homography_to(quad, sampled) * shift(0.5), sampled,
                      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  if (sampled != size) cv::resize(upright, upright, size, 0, 0, cv::INTER_AREA);
  return upright;
}

Quad locate_display(const cv::Mat& frame, const common::Corners& rough) {
  Quad outline;
  for (size_t i = 0; i < 4; ++i) outline[i] = cv::Point2f(rough[i].x * frame.cols, rough[i].y * frame.rows);
  if (!cv::isContourConvex(outline) || size_of(outline).area() < 1) return outline;
  const float reach_px = strip_reach * std::sqrt(size_of(outline).area());
  std::array<cv::Vec3d, 4> edges;
  for (size_t i = 0; i < 4; ++i) edges[i] = edge_near(frame, outline[i], outline[(i + 1) % 4], reach_px);
  Quad display;
  for (size_t i = 0; i < 4; ++i) {
    const auto corner = edges[i].cross(edges[(i + 3) % 4]);
    display[i] = cv::Point2f(corner[0] / corner[2], corner[1] / corner[2]);
    if (!(cv::norm(display[i] - outline[i]) < 3 * reach_px)) return outline;
  }
  return display;
}

Quad part_of(const Quad& display, const common::Area& region) {
  const cv::Rect2f part(cv::Point2f(region.x.low, region.y.low), cv::Point2f(region.x.high, region.y.high));
  return transformed(quad_of(part), homography_to(display, {1, 1}));
}

}  // namespace vision
