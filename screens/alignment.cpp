#include "screens/alignment.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace screens {
namespace {

constexpr double alignment_blur_px = 0.8;

cv::Vec3f colour_of(const cv::Scalar& mean) {
  return cv::Vec3f(mean[0], mean[1], mean[2]);
}

}  // namespace

Aligner::Aligner(const View& wanted, double pixels, const MatchOptions& options)
    : view_(wanted.shrunk(std::min(std::sqrt(cv::sum(wanted.cover)[0] / pixels),
                                   std::min(wanted.whole.width, wanted.whole.height) / 8.))),
      core_(view_.core()),
      options_(options) {
  view_.cover = cv::Mat(core_ / 255);
  view_.colours = view_.blurred(view_.colours, alignment_blur_px);
  mean_ = colour_of(cv::mean(view_.colours, core_));
  variance_ = std::pow(view_.deviation(), 2);
}

std::pair<double, cv::Vec6d> Aligner::compare(Pyramid& picture, const Pose& pose) const {
  const auto& wanted = view_.colours;
  const auto seen = view_.blurred(picture.sample(pose, view_.whole, wanted.size()), alignment_blur_px);
  cv::Scalar seen_mean;
  cv::Scalar deviations;
  cv::meanStdDev(seen, seen_mean, deviations, core_);
  const auto mean = colour_of(seen_mean);
  const double variance = deviations.dot(deviations) / 3;
  const float gain = std::sqrt((variance_ + 4) / (variance + 4));

  // The step is a shift, then stretches across and down, then two shears, the last four as seen at the view's edge.
  cv::Matx66d curvature;
  cv::Vec6d slope;
  double products = 0;
  int count = 0;
  for (int y = 0; y < wanted.rows; ++y) {
    // Sums along the row, of powers of the place in it, spare most of the multiplications.
    cv::Vec3f xx;
    cv::Vec3f xy;
    cv::Vec3f yy;
    cv::Vec3f x_error;
    cv::Vec3f y_error;
    const int up = std::max(y - 1, 0);
    const int down = std::min(y + 1, wanted.rows - 1);
    for (int x = 0; x < wanted.cols; ++x) {
      if (core_(y, x) == 0) continue;
      const int left = std::max(x - 1, 0);
      const int right = std::min(x + 1, wanted.cols - 1);
      // The gradient of both pictures: the template's alone would not push out what intrudes at its edge.
      const cv::Vec3f dx = (wanted(y, right) - wanted(y, left) + (seen(y, right) - seen(y, left)) * gain) * 0.25F;
      const cv::Vec3f dy = (wanted(down, x) - wanted(up, x) + (seen(down, x) - seen(up, x)) * gain) * 0.25F;
      const cv::Vec3f error = wanted(y, x) - mean_ - (seen(y, x) - mean) * gain;
      const float u = (2.F * x + 1) / wanted.cols - 1;
      const cv::Vec3f powers(1, u, u * u);
      xx += powers * dx.dot(dx);
      xy += powers * dx.dot(dy);
      yy += powers * dy.dot(dy);
      x_error += powers * dx.dot(error);
      y_error += powers * dy.dot(error);
      products += (wanted(y, x) - mean_).dot(seen(y, x) - mean);
      ++count;
    }
    const double v = (2. * y + 1) / wanted.rows - 1;
    constexpr std::array vertical{false, true, false, true, false, true};
    constexpr std::array power_of_u{0, 0, 1, 0, 0, 1};
    const std::array factor{1., 1., 1., v, v, 1.};
    for (int i = 0; i < 6; ++i) {
      slope[i] += factor[i] * (vertical[i] ? y_error : x_error)[power_of_u[i]];
      for (int j = 0; j < 6; ++j) {
        const auto& sums = vertical[i] != vertical[j] ? xy : vertical[i] ? yy : xx;
        curvature(i, j) += factor[i] * factor[j] * sums[power_of_u[i] + power_of_u[j]];
      }
    }
  }
  // Damping keeps the pose where the template says nothing, as along a stripe.
  const double damping = 0.002 * (curvature(0, 0) + curvature(1, 1)) + 0.05 * count + 1;
  const bool rigid = options_.least_scale == options_.most_scale;
  for (int i = 0; i < 6; ++i) curvature(i, i) += i < 2 ? damping : rigid ? 1e9 * damping : 3 * damping;
  return {likeness(variance_, variance, products / (3 * count + 1e-9), (mean - mean_).dot(mean - mean_)),
          curvature.solve(slope, cv::DECOMP_CHOLESKY)};
}

Pose Aligner::moved(const Pose& pose, const cv::Vec6d& step, cv::Size picture) const {
  constexpr double most_stretch = 1.04;  // Of one side against the mean.
  constexpr double most_shear = 0.05;
  const auto grid = cv::Size2d(view_.colours.size());
  const cv::Vec2d half(view_.whole.width / 2., view_.whole.height / 2.);
  const double pixel = scale_of(pose) * view_.whole.width / grid.width;
  const double across = std::max(0.1, pose(0, 0) + step[2] * pixel / half[0]);
  const double down = std::max(0.1, pose(1, 1) + step[3] * pixel / half[1]);
  const double scale = std::clamp(std::sqrt(across * down), options_.least_scale, options_.most_scale);
  const double stretch = std::clamp(std::sqrt(across / down), 1 / most_stretch, most_stretch);
  const auto shear = [&](double value) { return std::clamp(value, -most_shear * scale, most_shear * scale); };
  const cv::Matx22d linear(scale * stretch, shear(pose(0, 1) + step[4] * pixel / half[1]),
                           shear(pose(1, 0) + step[5] * pixel / half[0]), scale / stretch);
  cv::Vec2d centre = pose * cv::Vec3d(half[0], half[1], 1) + cv::Vec2d(step[0], step[1]) * pixel;
  for (const int axis : {0, 1}) {
    const double side = axis == 0 ? picture.width : picture.height;
    const double reach = std::min(linear(axis, axis) * half[axis], side / 2);
    centre[axis] = std::clamp(centre[axis], reach, side - reach);
  }
  const cv::Vec2d origin = centre - linear * half;
  return {linear(0, 0), linear(0, 1), origin[0], linear(1, 0), linear(1, 1), origin[1]};
}

Proposal Aligner::aligned(Pyramid& picture, Pose pose) const {
  constexpr int most_steps = 8;
  constexpr double longest_step_px = 1.5;
  constexpr double settled_px = 0.03;
  Proposal best{pose, -1};
  for (int i = 0; i < most_steps; ++i) {
    const auto [likeness, step] = compare(picture, pose);
    const double gained = likeness - best.likeness;
    if (gained > 0) best = {pose, likeness};
    const double length = cv::norm(step, cv::NORM_INF);
    // What gains so slowly will not become a match.
    if (length < settled_px || gained < 0.03 * (1 - likeness)) break;
    pose = moved(pose, step * std::min(1., longest_step_px / length), picture.size());
  }
  return best;
}

}  // namespace screens
