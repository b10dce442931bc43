#include "vision/line_picture.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace vision {
namespace {

constexpr int line_margin_px = (line_height_px - line_cap_px) / 2;

cv::Mat capital_rows(const cv::Mat& line) {
  return line.rowRange(line_margin_px, line_margin_px + line_cap_px);
}

/// Projects on the colour axis of greatest contrast. Strokes cover less than the ground, so they are the long tail.
cv::Mat1f strokes_of(const cv::Mat& detail) {
  const auto colours = capital_rows(detail).reshape(1, line_cap_px * detail.cols);
  cv::Mat scatter;
  cv::Mat variances;
  cv::Mat axes;
  cv::mulTransposed(colours, scatter, true);
  cv::eigen(scatter, variances, axes);
  cv::Mat1f grey;
  cv::transform(detail, grey, axes.row(0));
  const cv::Mat centred = capital_rows(grey) - cv::mean(capital_rows(grey));
  if (centred.dot(centred.mul(centred)) < 0) grey *= -1;
  return grey;
}

}  // namespace

cv::Mat1f line_picture(const cv::Mat& picture, const Band& band, const Framing& framing) {
  constexpr int window_px = 49;
  constexpr int widest_px = 2048;
  const auto outline = band.outline(framing.height * line_height_px / line_cap_px, framing.before_px, framing.after_px);
  const auto size = size_of(outline);
  const int width = std::clamp(cvRound(framing.width * line_height_px * size.width / size.height), 16, widest_px);
  cv::Mat colour;
  cv::Mat ground;
  cut_out(picture, outline, {width, line_height_px}).convertTo(colour, CV_32F);
  if (framing.gamma != 1) {
    cv::pow(colour / 255, framing.gamma, colour);
    colour *= 255;
  }
  cv::blur(colour, ground, {window_px, 25});
  const auto grey = strokes_of(colour - ground);
  cv::Mat energy;
  cv::reduce(capital_rows(grey).mul(capital_rows(grey)), energy, 0, cv::REDUCE_AVG);
  const double floor = 0.5 * std::sqrt(cv::mean(energy)[0]) + 1;
  cv::blur(energy, energy, {window_px, 1});
  cv::sqrt(cv::max(energy, 0), energy);
  return cv::Mat(grey / cv::repeat(energy + floor, line_height_px, 1));
}

double sharpness_of(const cv::Mat1f& line) {
  const auto edges = [&](int across, int down, double blur_px) {
    constexpr double sideways_blur_px = 1.5;  // Evens out noise.
    cv::Mat smooth;
    cv::GaussianBlur(line, smooth, {}, across > 0 ? blur_px : sideways_blur_px, down > 0 ? blur_px : sideways_blur_px);
    cv::Sobel(smooth, smooth, CV_32F, across, down, 1);
    return cv::norm(smooth) + 1e-6;
  };
  return std::min(edges(1, 0, 0.6) / edges(1, 0, 2), edges(0, 1, 0.6) / edges(0, 1, 2));
}

cv::Mat1b as_print(const cv::Mat1f& line, const Print& style) {
  constexpr double enlargement = 1.5;
  cv::Mat1f smooth;
  cv::GaussianBlur(line, smooth, {}, style.blur_px);
  cv::Mat1f levels = capital_rows(smooth).clone().reshape(1, 1);
  cv::sort(levels, levels, cv::SORT_EVERY_ROW);
  const float ground = levels(levels.cols * 4 / 10);
  const float ink = std::max(ground + 0.1F, levels(levels.cols * 97 / 100));
  smooth = (smooth - ground) * (style.weight / (ink - ground));
  for (const int row : {0, line_height_px - 1}) smooth.row(row) = 0;
  cv::resize(smooth, smooth, {}, enlargement * style.width, enlargement, cv::INTER_CUBIC);
  cv::Mat1b print;
  smooth.convertTo(print, CV_8U, -340, 320);
  cv::copyMakeBorder(print, print, 4, 4, 4, 4, cv::BORDER_CONSTANT, 255);
  return print;
}

}  // namespace vision
