#include "screens/confirmation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "screens/levels.hpp"

namespace screens {
namespace {

double grey_of(const cv::Scalar& colour) {
  return (colour[0] + colour[1] + colour[2]) / 3;
}

/// A template and what lies under it, with how the light turns one into the other.
struct Pair {
  cv::Mat3f wanted;
  cv::Mat3f seen;
  cv::Scalar wanted_mean;
  cv::Scalar seen_mean;
  double variance = 0;  // Of `wanted`, for one channel.
  double gain = 1;
  double correlation = 0;
  double blur_px = 0;  // What it took to make them equally sharp.
};

Pair pair_of(const cv::Mat3f& wanted, const cv::Mat3f& seen, const cv::Mat1b& core, double blur_px) {
  constexpr double flat_variance = 10;  // With less than this, the gain cannot be told from the contrast.
  Pair pair{.wanted = wanted, .seen = seen, .blur_px = blur_px};
  cv::Scalar own;
  cv::Scalar other;
  cv::meanStdDev(wanted, pair.wanted_mean, own, core);
  cv::meanStdDev(seen, pair.seen_mean, other, core);
  const double covariance = grey_of(cv::mean(wanted.mul(seen), core) - pair.wanted_mean.mul(pair.seen_mean));
  pair.variance = own.dot(own) / 3;
  pair.gain = (covariance + flat_variance) / (pair.variance + flat_variance);
  pair.correlation = (covariance + flat_variance) /
                     std::sqrt((pair.variance + flat_variance) * (other.dot(other) / 3 + flat_variance));
  return pair;
}

/// Blurs the sharper of the two for as long as that makes them more alike.
Pair equally_sharp(const View& view, const cv::Mat3f& seen, const cv::Mat1b& core) {
  constexpr double base_px = 0.7;
  auto best = pair_of(view.blurred(view.colours, base_px), view.blurred(seen, base_px), core, 0);
  for (const bool blur_template : {true, false}) {
    if (best.blur_px > 0 || best.correlation > 0.9995) break;
    for (const double blur_px : {0.5, 0.85, 1.25, 1.7, 2.3}) {
      const auto softer = view.blurred(blur_template ? view.colours : seen, std::hypot(base_px, blur_px));
      const auto pair =
          pair_of(blur_template ? softer : best.wanted, blur_template ? best.seen : softer, core, blur_px);
      if (1 - pair.correlation > 0.97 * (1 - best.correlation)) break;
      best = pair;
    }
  }
  return best;
}

/// From 0 for a screenshot to 1 for a camera's picture.
double camera_share(const Exposure& exposure) {
  return std::clamp((exposure.noise - 0.1) / 0.4, 0., 1.);
}

/// How far `value` lies from `usual` towards `low` or `high`, as a share of the way.
double way_out(double value, double low, double usual, double high) {
  return value < usual ? (usual - value) / (usual - low) : (value - usual) / (high - usual);
}

/// A picture that is dim all over was exposed so. A part that is dimmer than the rest is disabled, or behind a dialog.
std::array<Objection, 3> objections_to_light(const Pair& pair, const Exposure& exposure) {
  const double camera = camera_share(exposure);
  const double white = std::max(exposure.white, std::lerp(0.85, 0.68, camera));
  const double least_gain = exposure.as_template ? 0.78 : white * std::lerp(0.83, 0.7, camera);
  constexpr double most_gain = 1.5;
  const Objection contrast{way_out(pair.gain, least_gain, 1, most_gain),
                           pair.gain < 1 ? "it is dimmed or faded" : "it has more contrast"};

  // The less shape a template has, the more its colour must say.
  const double shape = std::clamp(std::sqrt(pair.variance) / 16, 0., 1.);
  const double wanted = grey_of(pair.wanted_mean);
  const double seen = grey_of(pair.seen_mean);
  const double darkest =
      wanted * std::lerp(std::lerp(1., 0.82 * white, camera), std::lerp(0.9, 0.72, camera) * white, shape) - 10;
  const double brightest = wanted * std::lerp(1, 1.2, shape) + 10 + 12 * shape + camera * (20 + 55 * shape);
  const Objection brightness{way_out(seen, darkest, wanted, brightest),
                             seen < wanted ? "it is darker" : "it is brighter"};

  const auto own_tint = pair.wanted_mean - cv::Scalar(wanted, wanted, wanted);
  const double tint_gain = std::clamp(own_tint.dot(pair.seen_mean) / (own_tint.dot(own_tint) + 1),
                                      std::lerp(1, least_gain, camera), std::lerp(1, 1.3, camera));
  const double gain = std::lerp(tint_gain, pair.gain, shape);
  double tint = 0;
  double saturation = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const double own = own_tint[channel];
    tint = std::max(tint, std::abs(pair.seen_mean[channel] - seen - gain * own));
    saturation = std::max(saturation, std::abs(own));
  }
  const double most_tint = 9 + 5 * shape + 0.1 * saturation + 0.07 * camera * seen;
  return {contrast, brightness, {tint / most_tint, "its colour differs"}};
}

cv::Mat window_of(int radius_px) {
  return cv::Mat1b(2 * radius_px + 1, 2 * radius_px + 1, 1);
}

/// What is seen, in the template's own light. Slow changes are put down to glare, up to `most_glare` levels.
cv::Mat3f relit(const Pair& pair, const View& view, double most_glare) {
  cv::Mat3f seen = cv::Mat((pair.seen - pair.seen_mean) / std::max(pair.gain, 0.2) + pair.wanted_mean);
  const double step = std::max(8., std::min(seen.cols, seen.rows) / 3.);
  const View difference{cv::Mat(seen - pair.wanted), view.cover, view.whole};
  cv::Mat glare;
  cv::resize(difference.shrunk(step).colours, glare, seen.size());
  cv::Mat levels = glare.reshape(1);
  levels = cv::max(cv::min(levels, most_glare), -most_glare);
  return cv::Mat(seen - glare);
}

/// The worst patch of difference, against the contrast near it. An edge may lie `slack_px` out of place.
double worst_detail(const Pair& pair, const cv::Mat3f& in_own_light, const View& view, const Exposure& exposure,
                    double slack_px) {
  const double camera = camera_share(exposure);
  // A camera resolves colour less finely than brightness.
  const cv::Matx33d paler = cv::Matx33d::eye() * (1 - 0.6 * camera) +
                            cv::Matx33d(0.11, 0.59, 0.3, 0.11, 0.59, 0.3, 0.11, 0.59, 0.3) * (0.6 * camera);
  cv::Mat wanted;
  cv::Mat seen;
  cv::transform(pair.wanted, wanted, paler);
  cv::transform(in_own_light, seen, paler);
  // How far one picture lies outside what the other shows within the slack.
  const auto beyond = [&](const cv::Mat& one, const cv::Mat& other) {
    cv::Mat high;
    cv::Mat low;
    cv::dilate(other, high, window_of(1));
    cv::erode(other, low, window_of(1));
    const cv::Mat near = one - other * (1 - slack_px);
    return cv::Mat(cv::max(cv::Mat(near - high * slack_px), cv::Mat(low * slack_px - near)));
  };
  const auto levels = [](const cv::Mat& colours) {
    cv::Mat bytes;
    colours.convertTo(bytes, CV_8U);
    return bytes;
  };
  // Blur and resampling bring in what lies around the template.
  const auto core = view.core(cvRound(0.5 + 2 * slack_px + 1.5 * pair.blur_px + camera));
  cv::Mat1f difference = greatest_channel(levels(cv::max(beyond(seen, wanted), beyond(wanted, seen))));
  difference.setTo(0, ~core);
  cv::blur(difference, difference, {2, 2});

  cv::Mat range;
  cv::morphologyEx(levels(wanted), range, cv::MORPH_GRADIENT, window_of(6));
  const auto nearby = greatest_channel(range);
  const double greatest = quantile(nearby, 1, core);
  const double plain = std::clamp(0.7 * greatest, 30 + 6 * camera, 36 + 20 * camera);
  const double faintest = std::max(0.3 * greatest, plain + 4 * exposure.noise / std::max(pair.gain, 0.2));
  return cv::norm(difference / cv::Mat1f(cv::Mat(cv::max(nearby, faintest))), cv::NORM_INF);
}

Objection examine_at(const View& wanted, double most_pixels, Pyramid& picture, const Pose& pose,
                     const Exposure& exposure) {
  constexpr double most_detail = 0.23;
  constexpr double least_correlation = 0.91;
  const double scale = scale_of(pose);
  const auto view = wanted.shrunk(std::max(1 / scale, std::sqrt(wanted.whole.area() / most_pixels)));
  const auto pair = equally_sharp(view, picture.sample(pose, view.whole, view.colours.size()), view.core(1));
  const auto [contrast, brightness, colour] = objections_to_light(pair, exposure);
  // At another size, text and corners are drawn anew, and fall on the pixels in another way.
  const double slack_px = std::abs(std::log(scale)) < 0.03 ? 0.3 : 0.7;
  const auto in_own_light = relit(pair, view, std::lerp(8, 40, camera_share(exposure)));
  const Objection detail{worst_detail(pair, in_own_light, view, exposure, slack_px) / most_detail,
                         "a part of it differs"};
  const double noise_share = exposure.noise * exposure.noise / (pair.variance + 4);
  const double correlation = pair_of(pair.wanted, in_own_light, view.core(1), 0).correlation;
  const Objection shape{(1 - correlation) / (1 - least_correlation + noise_share + 10 / (pair.variance + 10)),
                        "its shape differs"};
  auto worst = std::ranges::max(std::array{shape, contrast, brightness, colour, detail}, {}, &Objection::weight);
  if (shape.weight > 1) worst.words = shape.words;
  return worst;
}

}  // namespace

Exposure Exposure::of(const cv::Mat& picture) {
  // Some rows are enough. Noise is what the flattest stretches still have, unless they are clipped to black or white.
  constexpr int stretch_px = 16;
  constexpr int noise_steps = 16;
  const int row_step = std::max(1, picture.rows / 90);
  std::vector<uchar> brightness;
  std::vector<uchar> roughness;
  for (int y = row_step / 2; y < picture.rows; y += row_step) {
    const auto* row = picture.ptr<cv::Vec3b>(y);
    for (int x = 0; x + 2 * stretch_px <= picture.cols; x += stretch_px) {
      int steps = 0;
      for (int i = x; i < x + stretch_px; ++i) {
        steps += std::abs(row[i][1] - row[i + stretch_px / 2][1]);  // JPEG smooths what is nearer.
        if (i % 2 == 0) brightness.push_back(std::max({row[i][0], row[i][1], row[i][2]}));
      }
      const bool clipped = steps < stretch_px && (row[x][1] <= 1 || row[x][1] >= 254);
      if (!clipped) roughness.push_back(cv::saturate_cast<uchar>(noise_steps * steps / stretch_px));
    }
  }
  if (brightness.empty()) return {};
  // Where much is clipped to one exact level, the rough remainder is drawing.
  const bool drawn = 4 * roughness.size() < brightness.size() / (stretch_px / 2);
  return {quantile(cv::Mat(brightness), 0.9995) / 255.,
          drawn ? 0 : 1. * quantile(cv::Mat(roughness), 0.15) / noise_steps};
}

Objection examine(const View& wanted, Pyramid& picture, const Pose& pose, const Exposure& exposure) {
  constexpr double glance_pixels = 5'000;
  constexpr double most_pixels = 120'000;
  constexpr double hopeless_weight = 2.5;
  if (wanted.whole.area() > 2 * glance_pixels) {
    const auto at_a_glance = examine_at(wanted, glance_pixels, picture, pose, exposure);
    if (at_a_glance.weight > hopeless_weight) return at_a_glance;
  }
  return examine_at(wanted, most_pixels, picture, pose, exposure);
}

}  // namespace screens
