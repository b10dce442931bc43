#pragma once

#include <memory>
#include <opencv2/imgcodecs.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace cv {
class VideoCapture;
}

// OpenCV's imgcodecs and videoio bring 240 shared libraries, which take five times as long to load as all the rest of
// the program. So nothing links them; these functions load them when first called.
namespace media {

/// As cv::imdecode, but empty for anything that is not a picture.
cv::Mat decode_image(std::string_view file, int flags = cv::IMREAD_COLOR);
/// As cv::imencode: the bytes of a ".png" or a ".jpg".
std::string encode_image(const std::string& extension, const cv::Mat& image, const std::vector<int>& options = {});

/// Not yet opened. Only its virtual functions can be called.
std::unique_ptr<cv::VideoCapture> new_video_capture();

}  // namespace media
