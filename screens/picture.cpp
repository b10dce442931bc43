#include "screens/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <opencv2/imgproc.hpp>

#include "media/codecs.hpp"
#include "screens/picture_header.hpp"
#include "vision/rectify.hpp"

namespace screens {
namespace {

cv::Mat decoded(std::string_view bytes, int mode) {
  constexpr int64_t most_megapixels = 64;
  constexpr int64_t longest_side_px = 16'384;
  const auto size = declared_size(bytes);
  if (!size) throw PictureError("not a picture that can be read; use PNG, JPEG, BMP, WebP, TIFF or PNM");
  if (std::max(size->width, size->height) > longest_side_px ||
      size->width * size->height > most_megapixels * 1'000'000) {
    throw PictureError(fmt::format("the picture is {} x {} pixels; the most is {} megapixels, and {} pixels a side",
                                   size->width, size->height, most_megapixels, longest_side_px));
  }
  auto picture = media::decode_image(bytes, mode);
  if (picture.empty()) throw PictureError("not a picture that can be read; the file is damaged");
  return picture;
}

}  // namespace

cv::Mat decode_picture(std::string_view bytes) {
  return decoded(bytes, cv::IMREAD_COLOR);
}

cv::Mat decode_picture_as_stored(std::string_view bytes) {
  return decoded(bytes, cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
}

cv::Mat decode_template(std::string_view bytes) {
  constexpr int least_side_px = 4;
  auto picture = decoded(bytes, cv::IMREAD_UNCHANGED);
  if (std::min(picture.cols, picture.rows) < least_side_px) {
    throw PictureError(fmt::format("the picture is {} x {} pixels; one to search for needs {} a side", picture.cols,
                                   picture.rows, least_side_px));
  }
  if (picture.channels() != 4) return decode_picture(bytes);
  if (picture.depth() == CV_16U) picture.convertTo(picture, CV_8U, 1. / 257);
  cv::Mat alpha;
  cv::extractChannel(picture, alpha, 3);
  const size_t opaque = cv::countNonZero(alpha == 255);
  if (opaque == 0) throw PictureError("no pixel of the picture is opaque, so there is nothing to search for");
  if (opaque == picture.total()) cv::cvtColor(picture, picture, cv::COLOR_BGRA2BGR);
  return picture;
}

std::string encode_png(const cv::Mat& picture) {
  return media::encode_image(".png", picture, {cv::IMWRITE_PNG_COMPRESSION, 6});
}

Rectified rectify(const cv::Mat& frame, const common::Corners& corners) {
  const auto display = vision::locate_display(frame, corners);
  const auto measured = vision::size_of(display);
  const cv::Size size(std::max(1, cvRound(measured.width)), std::max(1, cvRound(measured.height)));
  return {vision::cut_out(frame, display, size), vision::homography_to(display, size)};
}

}  // namespace screens
