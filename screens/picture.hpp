#pragma once

#include <opencv2/core/mat.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/geometry.hpp"

namespace screens {

/// The text gives the cause, but not the file's name.
struct PictureError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// For common::read_file.
inline constexpr int largest_picture_megabytes = 64;

/// An 8-bit BGR picture from a file's bytes. One that is too large is refused by its header. Throws PictureError.
cv::Mat decode_picture(std::string_view bytes);

/// The same, but not turned as the file's EXIF data asks.
cv::Mat decode_picture_as_stored(std::string_view bytes);

/// The same for a picture to search for: BGRA if some of it is transparent, and so to be ignored.
cv::Mat decode_template(std::string_view bytes);

std::string encode_png(const cv::Mat& picture);

/// A display as if seen from straight ahead, at the camera's resolution.
struct Rectified {
  cv::Mat picture;
  cv::Matx33d to_frame;  // From its pixels to the frame's.
};

/// `corners` are roughly where the display lies in the frame.
Rectified rectify(const cv::Mat& frame, const common::Corners& corners);

}  // namespace screens
