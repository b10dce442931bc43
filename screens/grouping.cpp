#include "screens/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/geometry/algorithms/disjoint.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <iterator>
#include <utility>

namespace screens {
namespace {

namespace geometry = boost::geometry;

class BoxIndex {
 public:
  explicit BoxIndex(const std::vector<cv::Rect>& boxes) : tree_(entries_of(boxes)) {}

  /// The places of the boxes that overlap or touch this one.
  std::vector<int> meeting(const cv::Rect& box) const {
    std::vector<Entry> entries;
    tree_.query(geometry::index::intersects(bounds_of(box)), std::back_inserter(entries));
    std::vector<int> places(entries.size());
    std::ranges::transform(entries, places.begin(), &Entry::second);
    return places;
  }

 private:
  using Bounds = geometry::model::box<geometry::model::point<int, 2, geometry::cs::cartesian>>;
  using Entry = std::pair<Bounds, int>;

  static Bounds bounds_of(const cv::Rect& box) { return {{box.x, box.y}, {box.br().x, box.br().y}}; }

  static std::vector<Entry> entries_of(const std::vector<cv::Rect>& boxes) {
    std::vector<Entry> entries;
    entries.reserve(boxes.size());
    for (const auto& box : boxes) entries.emplace_back(bounds_of(box), entries.size());
    return entries;
  }

  geometry::index::rtree<Entry, geometry::index::quadratic<16>> tree_;
};

}  // namespace

std::string box_text(const cv::Rect& box) {
  return fmt::format("[{}, {}, {}, {}]", box.x, box.y, box.width, box.height);
}

cv::Rect grown(const cv::Rect& box, int by) {
  return {box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

cv::Point2d centre_of(const cv::Rect& box) {
  return {box.x + box.width / 2., box.y + box.height / 2.};
}

double share_within(const cv::Rect& box, const cv::Rect& other) {
  return box.empty() ? 0 : 1. * (box & other).area() / box.area();
}

double overlap_of(const cv::Rect& a, const cv::Rect& b) {
  const double common = (a & b).area();
  return common == 0 ? 0 : common / (a.area() + b.area() - common);
}

bool share_a_row(const cv::Rect& a, const cv::Rect& b) {
  return 2 * (std::min(a.br().y, b.br().y) - std::max(a.y, b.y)) > std::min(a.height, b.height);
}

bool share_a_column(const cv::Rect& a, const cv::Rect& b) {
  return std::min(a.br().x, b.br().x) > std::max(a.x, b.x);
}

std::vector<cv::Rect> grouped(const std::vector<cv::Rect>& boxes, int gap_px) {
  const BoxIndex index(boxes);
  std::vector<bool> taken(boxes.size());
  std::vector<cv::Rect> groups;
  for (size_t seed = 0; seed < boxes.size(); ++seed) {
    if (taken[seed]) continue;
    taken[seed] = true;
    auto& group = groups.emplace_back();
    for (std::vector pending{boxes[seed]}; !pending.empty();) {
      const auto box = pending.back();
      pending.pop_back();
      group |= box;
      for (const int neighbour : index.meeting(grown(box, gap_px))) {
        if (!taken[neighbour]) pending.push_back(boxes[neighbour]);
        taken[neighbour] = true;
      }
    }
  }
  return groups;
}

std::vector<int> parents_among(const std::vector<cv::Rect>& containers, const std::vector<cv::Rect>& boxes) {
  constexpr double least_share = 0.85;
  const BoxIndex index(containers);
  std::vector<int> parents(boxes.size(), -1);
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (const int candidate : index.meeting(boxes[i])) {
      const auto& container = containers[candidate];
      if (container.area() <= boxes[i].area() || share_within(boxes[i], container) < least_share) continue;
      if (parents[i] < 0 || container.area() < containers[parents[i]].area()) parents[i] = candidate;
    }
  }
  return parents;
}

}  // namespace screens
