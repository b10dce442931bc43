#include "commissioning/touch_calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "common/text.hpp"

namespace commissioning {

void TouchCalibration::set_view(cv::Mat frame, vision::DisplaySetup setup) {
  frame_ = std::move(frame);
  setup_ = std::move(setup);
}

common::Vec2 TouchCalibration::place_of(const std::string& name) {
  static const std::map<std::string, common::Vec2> corners{
      {"top left", {0, 0}}, {"top right", {1, 0}}, {"bottom left", {0, 1}}, {"bottom right", {1, 1}}};
  if (const auto corner = corners.find(common::fold(name)); corner != corners.end()) return corner->second;
  if (frame_.empty()) throw language::InputError("To name a text on the screen, first view the display with v.");
  const auto located = inspector_.inspect(frame_, setup_, {{{.text = name}}}).located.at(0);
  if (located.outcome != vision::Located::Outcome::found) {
    const bool ambiguous = located.outcome == vision::Located::Outcome::ambiguous;
    throw language::InputError(fmt::format("'{}' is {} the picture that v took. Choose another text, or press v again.",
                                           name, ambiguous ? "more than once in" : "not in"));
  }
  const auto& [x, y] = located.places[0].area;
  return {(x.low + x.high) / 2, (y.low + y.high) / 2};
}

std::map<std::string, std::string> TouchCalibration::usual_keys() {
  static const std::vector<std::pair<std::string, std::string>> labels{
      {"green", "OK"},   {"green", "Enter"},  {"red", "Cancel"},    {"red", "Stop"},    {"red", "Peru"},
      {"red", "Avbryt"}, {"yellow", "Clear"}, {"yellow", "Korjaa"}, {"yellow", "Rensa"}};
  std::map<std::string, std::string> keys;
  if (frame_.empty()) return keys;
  screens::Inquiry inquiry;
  for (const auto& label : labels) inquiry.locators.push_back({.text = label.second, .kind = screens::Class::button});
  const auto located = inspector_.inspect(frame_, setup_, inquiry).located;
  for (size_t i = 0; i < located.size(); ++i) {
    if (located[i].outcome == vision::Located::Outcome::found) keys.insert(labels[i]);
  }
  return keys;
}

void TouchCalibration::mark(const std::string& name, common::Vec3 tool) {
  marks_.insert_or_assign(common::fold(name), Mark{place_of(name), tool});
}

std::optional<TouchCalibration::Fit> TouchCalibration::fit() const {
  constexpr double least_share_of_display = 0.04;  // Marks closer together would magnify their errors at the corners.
  if (marks_.size() < 3) return std::nullopt;
  std::vector<cv::Point2f> points;
  cv::Mat1d places;
  cv::Mat1d tools;
  for (const auto& [name, mark] : marks_) {
    points.emplace_back(mark.place.x, mark.place.y);
    places.push_back(cv::Mat1d({1, 3}, {mark.place.x, mark.place.y, 1}));
    tools.push_back(cv::Mat1d({1, 3}, {mark.tool.x, mark.tool.y, mark.tool.z}));
  }
  std::vector<cv::Point2f> hull;
  cv::convexHull(points, hull);
  if (cv::contourArea(hull) < least_share_of_display) return std::nullopt;
  cv::Mat1d solved;
  cv::solve(places, tools, solved, cv::DECOMP_SVD);
  const auto row = [&](int index) { return common::Vec3{solved(index, 0), solved(index, 1), solved(index, 2)}; };
  Fit fit{{row(2), row(2) + row(0), row(2) + row(1)}};
  for (const auto& [name, mark] : marks_) {
    fit.worst_miss_mm = std::max(fit.worst_miss_mm, (fit.screen.point(mark.place) - mark.tool).length());
  }
  return fit;
}

}  // namespace commissioning
