#include "screens/proposals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "screens/grouping.hpp"

namespace screens {
namespace {

constexpr double coarse_blur_px = 0.75;  // So that it matters little where the coarse grid falls.
constexpr int lanes = 8;

/// The pixels that stay clear of what does not count, once blurred.
std::vector<cv::Point> clear_pixels(const View& view, bool blurred) {
  cv::Mat1f cover = view.cover.clone();
  if (blurred) cv::GaussianBlur(cover, cover, {3, 3}, coarse_blur_px, 0, cv::BORDER_REPLICATE);
  std::vector<cv::Point> pixels;
  cv::findNonZero(cover > 0.85, pixels);
  return pixels;
}

/// What lies around a template bleeds into its rim. So the rim is left out, unless that is where its shape is.
std::vector<cv::Point> without_idle_rim(std::vector<cv::Point> pixels, const View& view) {
  for (const int rim : {2, 1}) {
    const auto inner = grown({{}, view.cover.size()}, -rim);
    const auto on_rim = [&](cv::Point pixel) { return !inner.contains(pixel); };
    if (std::min(inner.width, inner.height) < 2 || std::ranges::count_if(pixels, on_rim) > 0.8 * pixels.size())
      continue;
    if (View{view.colours(inner), view.cover(inner)}.deviation() < 0.9 * view.deviation() - 1.5) continue;
    std::erase_if(pixels, on_rim);
    break;
  }
  return pixels;
}

/// A few of a template's pixels, which stand for it.
struct Probe {
  std::vector<cv::Point> places;
  std::vector<cv::Vec3f> deviations;  // From `mean`.
  cv::Vec3f mean;
  float variance = 0;
};

Probe probe_of(const View& view, bool blurred) {
  // A coarser sweep has fewer places, and can spend more on each.
  const size_t most_pixels = std::max(144, 8 * view.whole.area() / view.cover.size().area());
  const auto colours = blurred ? view.blurred(view.colours, coarse_blur_px) : view.colours;
  const auto pixels = without_idle_rim(clear_pixels(view, blurred), {colours, view.cover});
  Probe probe{pixels};
  if (pixels.size() > most_pixels) {
    cv::RNG always_the_same(1);
    cv::randShuffle(probe.places, 1, &always_the_same);
    probe.places.resize(most_pixels);
  }
  const float share = 1.F / probe.places.size();
  for (const auto& place : probe.places) probe.mean += colours(place) * share;
  for (const auto& place : probe.places) {
    const auto& deviation = probe.deviations.emplace_back(colours(place) - probe.mean);
    probe.variance += deviation.dot(deviation) * share / 3;
  }
  return probe;
}

/// The likeness at each place where the probe fits. `planes` are blue, green, red and the sum of their squares, less
/// the probe's mean, with `lanes` columns to spare.
cv::Mat1f sweep(const Probe& probe, const std::array<cv::Mat1f, 4>& planes, cv::Size places) {
  using Lanes = std::array<float, lanes>;
  const float share = 1.F / probe.places.size();
  std::vector<size_t> offsets;
  offsets.reserve(probe.places.size());
  for (const auto& place : probe.places) offsets.push_back(place.y * planes[0].step1() + place.x);
  cv::Mat1f result(places.height, places.width + lanes);
  for (int y = 0; y < places.height; ++y) {
    for (int x = 0; x < places.width; x += lanes) {
      const std::array<const float*, 4> at{&planes[0](y, x), &planes[1](y, x), &planes[2](y, x), &planes[3](y, x)};
      Lanes blue{};
      Lanes green{};
      Lanes red{};
      Lanes squares{};
      Lanes products{};
      for (size_t i = 0; i < offsets.size(); ++i) {
        const auto wanted = probe.deviations[i];
#pragma omp simd
        for (int lane = 0; lane < lanes; ++lane) {
          const size_t offset = offsets[i] + lane;
          blue[lane] += at[0][offset];
          green[lane] += at[1][offset];
          red[lane] += at[2][offset];
          squares[lane] += at[3][offset];
          products[lane] += wanted[0] * at[0][offset] + wanted[1] * at[1][offset] + wanted[2] * at[2][offset];
        }
      }
      for (int lane = 0; lane < lanes; ++lane) {
        const float distance =
            (blue[lane] * blue[lane] + green[lane] * green[lane] + red[lane] * red[lane]) * share * share;
        result(y, x + lane) =
            likeness(probe.variance, (squares[lane] * share - distance) / 3, products[lane] * share / 3, distance);
      }
    }
  }
  return result.colRange(0, places.width).clone();
}

std::array<cv::Mat1f, 4> planes_of(const cv::Mat3b& picture, const cv::Vec3f& mean) {
  std::array<cv::Mat1f, 4> planes;
  for (auto& plane : planes) plane = cv::Mat1f(picture.rows, picture.cols + lanes, 0.F);
  for (int y = 0; y < picture.rows; ++y) {
    for (int x = 0; x < picture.cols; ++x) {
      const cv::Vec3f colour = cv::Vec3f(picture(y, x)) - mean;
      for (int channel = 0; channel < 3; ++channel) planes[channel](y, x) = colour[channel];
      planes[3](y, x) = colour.dot(colour);
    }
  }
  return planes;
}

/// The highest local maxima that are not within `apart` of a higher one.
std::vector<cv::Point> peaks_of(const cv::Mat1f& scores, cv::Size apart, size_t most) {
  constexpr float least_likeness = 0.35F;
  cv::Mat1f around;
  cv::dilate(scores, around, {});
  std::vector<cv::Point> maxima;
  cv::findNonZero(scores >= cv::max(around, least_likeness), maxima);
  std::ranges::stable_sort(maxima, std::greater(), [&](cv::Point at) { return scores(at); });
  std::vector<cv::Point> peaks;
  cv::Mat1b taken(scores.size(), 0);
  for (const auto& at : maxima) {
    if (taken(at) != 0) continue;
    peaks.push_back(at);
    if (peaks.size() == most) break;
    cv::rectangle(taken, at - cv::Point(apart), at + cv::Point(apart), 1, cv::FILLED);
  }
  return peaks;
}

}  // namespace

double coarsest_step(const View& wanted) {
  constexpr double coarse_pixels = 120;
  constexpr double least_side_px = 4;
  const double covered = cv::sum(wanted.cover)[0];
  const double deviation = wanted.deviation();
  const double by_area = std::sqrt(covered / coarse_pixels);
  // In a large template, such as a wide button, the part that tells it from others may be small.
  const double coarsest =
      std::min({by_area, 2.4 * std::sqrt(by_area), std::min(wanted.whole.width, wanted.whole.height) / least_side_px});
  for (double step = coarsest; step > 1.2; step /= 1.25) {  // NOLINT(*FloatLoopCounter)
    auto view = wanted.shrunk(step);
    view.colours = view.blurred(view.colours, coarse_blur_px);
    const bool keeps_mask = clear_pixels(view, true).size() * step * step > 0.35 * covered;
    // Detail that is faint to begin with is not worth a finer sweep.
    if (keeps_mask && view.deviation() > std::min(0.25 * deviation - 1, 8.)) return step;
  }
  return 1;
}

std::vector<Proposal> propose(const View& wanted, double step, Pyramid& picture, double scale, size_t most) {
  const auto view = wanted.shrunk(std::max(step, 1 / scale));
  // Of the picture's pixels in one of the view's.
  const double across = scale * view.whole.width / view.colours.cols;
  const double down = scale * view.whole.height / view.colours.rows;
  const cv::Size size(cvRound(picture.size().width / across), cvRound(picture.size().height / down));
  const auto places = size - view.colours.size() + cv::Size(1, 1);
  const bool blurred = step > 1;
  const auto probe = probe_of(view, blurred);
  if (places.width < 1 || places.height < 1 || probe.places.empty()) return {};
  auto small = picture.shrunk(size);
  if (blurred) cv::GaussianBlur(small, small, {3, 3}, coarse_blur_px, 0, cv::BORDER_REPLICATE);
  const auto scores = sweep(probe, planes_of(small, probe.mean), places);
  std::vector<Proposal> proposals;
  for (const auto& peak : peaks_of(scores, view.colours.size() / 4, most)) {
    const double x = 1. * peak.x * picture.size().width / size.width;
    const double y = 1. * peak.y * picture.size().height / size.height;
    proposals.push_back({{scale, 0, x, 0, scale, y}, scores(peak)});
  }
  return proposals;
}

}  // namespace screens
