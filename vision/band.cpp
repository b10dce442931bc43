#include "vision/band.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace vision {
namespace {

/// How far the band is from continuing the row, in heights of a capital. Infinite if it stands over a part of it.
float misfit(const Row& row, const Band& band) {
  const auto gap = [&](const Band& other) {
    return std::max(other.left.x - band.right.x, band.left.x - other.right.x);
  };
  const auto& nearest = *std::ranges::min_element(row, {}, gap);
  const float cap = std::max(nearest.cap_px(), band.cap_px());
  const auto offset = band.centre() - nearest.centre();
  const float slope = (row.front().slope() * row.front().length() + band.slope() * band.length()) /
                      (row.front().length() + band.length());
  const float distance = std::abs(offset.y - slope * offset.x) / cap;
  return gap(nearest) < -0.6F * std::min(nearest.cap_px(), band.cap_px()) && distance > 0.2F ? INFINITY : distance;
}

bool continues(const Band& first, const Band& second) {
  const float cap = std::max(first.right_cap_px, second.left_cap_px);
  const float gap = second.left.x - first.right.x;
  if (gap < -cap) return true;  // Two finds of the same text.
  return gap < 2 * cap && std::min(first.right_cap_px, second.left_cap_px) > 0.78F * cap &&
         std::abs(first.y_at(second.left.x) - second.left.y) < 0.25F * cap;
}

Band joined(const Band& first, const Band& second) {
  if (second.right.x <= first.right.x) return first;
  // A short band's own place and height are less exact than what its long neighbour implies.
  const float share = first.length() / (first.length() + second.length());
  const float pull_left = std::max(0.F, 1 - 2 * share);
  const float pull_right = std::max(0.F, 2 * share - 1);
  return {{first.left.x, std::lerp(first.left.y, second.y_at(first.left.x), pull_left)},
          {second.right.x, std::lerp(second.right.y, first.y_at(second.right.x), pull_right)},
          std::lerp(first.left_cap_px, second.left_cap_px, pull_left),
          std::lerp(second.right_cap_px, first.right_cap_px, pull_right),
          std::lerp(second.score, first.score, share)};
}

Row with_neighbours_joined(Row row) {
  std::ranges::sort(row, {}, [](const Band& band) { return band.left.x; });
  Row result;
  for (const auto& band : row) {
    if (!result.empty() && continues(result.back(), band)) {
      result.back() = joined(result.back(), band);
    } else {
      result.push_back(band);
    }
  }
  return result;
}

}  // namespace

Quad Band::outline(float height, float before, float after) const {
  const cv::Point2f along = (right - left) / cv::norm(right - left);
  const cv::Point2f down = cv::Point2f(-along.y, along.x) * height / 2;
  const auto start = left - along * before;
  const auto end = right + along * after;
  return {start - down * left_cap_px, end - down * right_cap_px, end + down * right_cap_px, start + down * left_cap_px};
}

float typical(std::vector<Band> bands, float (Band::*property)() const) {
  std::ranges::sort(bands, {}, property);
  float remaining = 0;
  for (const auto& band : bands) remaining += band.length() / 2;
  for (const auto& band : bands) {
    remaining -= band.length();
    if (remaining <= 0) return (band.*property)();
  }
  return 0;
}

std::vector<Row> rows_of(std::vector<Band> bands) {
  constexpr float worst_fit = 0.5F;
  std::ranges::stable_sort(bands, std::greater(), &Band::length);
  std::vector<Row> rows;
  for (const auto& band : bands) {
    const auto best = std::ranges::min_element(rows, {}, [&](const Row& row) { return misfit(row, band); });
    if (best != rows.end() && misfit(*best, band) < worst_fit) {
      best->push_back(band);
    } else {
      rows.push_back({band});
    }
  }
  const float slope = typical(bands, &Band::slope);
  std::ranges::stable_sort(rows, {}, [&](const Row& row) { return row[0].centre().y - slope * row[0].centre().x; });
  std::ranges::transform(rows, rows.begin(), with_neighbours_joined);
  return rows;
}

}  // namespace vision
