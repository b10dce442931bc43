#include "screens/pyramid.hpp"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "vision/rectify.hpp"

namespace screens {
namespace {

/// Applies a linear filter to the colours, weighted by their cover.
template <typename Filter>
std::pair<cv::Mat3f, cv::Mat1f> filter_covered(const cv::Mat3f& colours, const cv::Mat1f& cover, Filter filter) {
  const auto thrice = [](const cv::Mat& plane) {
    cv::Mat3f result;
    cv::cvtColor(plane, result, cv::COLOR_GRAY2BGR);
    return result;
  };
  double least = 0;
  cv::minMaxLoc(cover, &least);
  if (least > 0.999) {
    const cv::Mat3f filtered = filter(colours);
    return {filtered, cv::Mat1f(filtered.size(), 1)};
  }
  const cv::Mat1f new_cover = filter(cover);
  return {cv::Mat(filter(colours.mul(thrice(cover))) / thrice(cv::max(new_cover, 1e-6))), new_cover};
}

}  // namespace

double scale_of(const Pose& pose) {
  return std::sqrt(pose(0, 0) * pose(1, 1));
}

cv::Rect box_at(const Pose& pose, cv::Size size) {
  const auto centre = pose * cv::Vec3d(size.width / 2., size.height / 2., 1);
  const cv::Size scaled(cvRound(size.width * pose(0, 0)), cvRound(size.height * pose(1, 1)));
  return {{cvRound(centre[0] - scaled.width / 2.), cvRound(centre[1] - scaled.height / 2.)}, scaled};
}

int Pyramid::level_for(double step) {
  int level = 0;
  for (; step >= 2 && std::min(levels_[level].cols, levels_[level].rows) >= 4; step /= 2) {
    if (++level < std::ssize(levels_)) continue;
    const auto half = levels_.back().size() / 2;
    cv::Mat smaller;
    cv::resize(levels_.back()(cv::Rect({}, half * 2)), smaller, half, 0, 0, cv::INTER_AREA);
    levels_.push_back(smaller);
  }
  return level;
}

cv::Mat Pyramid::shrunk(cv::Size size) {
  const auto& level =
      levels_[level_for(std::min(1. * levels_[0].cols / size.width, 1. * levels_[0].rows / size.height))];
  cv::Mat result;
  cv::resize(level, result, size);
  return result;
}

cv::Mat3f Pyramid::sample(const Pose& pose, cv::Size whole, cv::Size size) {
  const double step = scale_of(pose) * whole.width / size.width;
  const int level = level_for(step / 1.3);
  // Sampling twice as densely and averaging keeps thin strokes from falling between the samples.
  const auto dense = step / (1 << level) > 1.3 ? size * 2 : size;
  const double across = 1. * whole.width / dense.width;
  const double down = 1. * whole.height / dense.height;
  const Pose to_level = pose * cv::Matx33d(across, 0, across / 2, 0, down, down / 2, 0, 0, 1) * (1. / (1 << level));
  cv::Mat samples;
  cv::warpAffine(levels_[level], samples, to_level - Pose(0, 0, 0.5, 0, 0, 0.5), dense,
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  if (dense != size) cv::resize(samples, samples, size, 0, 0, cv::INTER_AREA);
  return samples;
}

View View::of(const cv::Mat& picture) {
  if (picture.channels() == 3) return {picture, cv::Mat1f(picture.size(), 1), picture.size()};
  cv::Mat colours;
  cv::Mat alpha;
  cv::cvtColor(picture, colours, cv::COLOR_BGRA2BGR);
  cv::extractChannel(picture, alpha, 3);
  return {colours, cv::Mat((alpha == 255) / 255), picture.size()};
}

View View::shrunk(double step) const {
  const cv::Size size(std::max(2, cvRound(colours.cols / step)), std::max(2, cvRound(colours.rows / step)));
  if (size.width >= colours.cols && size.height >= colours.rows) return *this;
  const auto [small, small_cover] =
      filter_covered(colours, cover, [&](const cv::Mat& plane) { return vision::resized(plane.clone(), size); });
  return {small, small_cover, whole};
}

cv::Mat3f View::blurred(const cv::Mat3f& picture, double sigma_px) const {
  const int side = 2 * cvCeil(2 * sigma_px) + 1;
  return filter_covered(picture, cover,
                        [&](const cv::Mat& plane) {
                          cv::Mat smooth;
                          cv::GaussianBlur(plane, smooth, {side, side}, sigma_px, 0, cv::BORDER_REPLICATE);
                          return smooth;
                        })
      .first;
}

cv::Mat1b View::core(int margin_px) const {
  const cv::Mat1b covered = cover > 0.98;
  cv::Mat1b inner;
  cv::erode(covered, inner, cv::Mat1b(2 * margin_px + 1, 2 * margin_px + 1, 1), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  // Thin shapes have no inside to spare.
  return margin_px > 0 && 2 * cv::countNonZero(inner) < cv::countNonZero(covered) ? core(margin_px - 1) : inner;
}

double View::deviation() const {
  cv::Scalar mean;
  cv::Scalar deviations;
  cv::meanStdDev(colours, mean, deviations, core());
  return cv::norm(deviations) / std::sqrt(3);
}

}  // namespace screens
