#include "dashboard/portable_crop.hpp"

#include <opencv2/imgproc.hpp>

#include "screens/picture.hpp"
#include "screens/resolve.hpp"

namespace dashboard {
namespace {

/// All that cannot be reached from the corners over their own colour, less the rim that a camera blurs into it.
cv::Mat figure_in(cv::Mat crop) {
  constexpr int rim_px = 2;
  const auto tolerance = cv::Scalar::all(35);
  cv::Mat ground = cv::Mat::zeros(crop.rows + 2, crop.cols + 2, CV_8U);
  for (const int x : {0, crop.cols - 1}) {
    for (const int y : {0, crop.rows - 1})
      cv::floodFill(crop, ground, {x, y}, 0, nullptr, tolerance, tolerance,
                    4 | cv::FLOODFILL_FIXED_RANGE | cv::FLOODFILL_MASK_ONLY);
  }
  cv::Mat figure = ground({1, 1, crop.cols, crop.rows}) == 0;
  cv::erode(figure, figure, {}, {-1, -1}, rim_px, cv::BORDER_CONSTANT, 0);
  return figure;
}

}  // namespace

screens::Locator without_ground(const screens::Locator& locator, const screens::Screen& screen) {
  constexpr double least_contrast = 20;
  if (!locator.image) return locator;
  cv::Mat crop = screens::decode_picture(locator.image->bytes);
  const auto figure = figure_in(crop);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(crop, mean, deviation, figure);
  if (2 * cv::countNonZero(figure) < crop.rows * crop.cols || cv::norm(deviation) < least_contrast) return locator;
  cv::cvtColor(crop, crop, cv::COLOR_BGR2BGRA);
  cv::insertChannel(figure, crop, 3);
  auto masked = locator;
  masked.image->bytes = screens::encode_png(crop(cv::boundingRect(figure)));
  return screens::resolve(screen, masked).outcome == screens::Resolution::Outcome::found ? masked : locator;
}

}  // namespace dashboard
