#include "protocols/video_input.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <string_view>

#include "common/text.hpp"
#include "media/codecs.hpp"

namespace protocols {
namespace {

bool is_stream_address(std::string_view source) {
  constexpr std::array schemes{"http://", "https://", "rtsp://", "rtsps://"};
  return std::any_of(schemes.begin(), schemes.end(), [&](const char* scheme) { return source.starts_with(scheme); });
}

bool is_device_path(std::string_view source) {
  return source.starts_with('/');
}

constexpr int four_cc(std::string_view code) {
  return code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24;
}

}  // namespace

std::string camera_name(const std::string& source) {
  if (is_device_path(source)) return "the camera " + common::printable(source);
  if (!is_stream_address(source)) return "the camera";
  const std::string rest = source.substr(source.find("//") + 2);
  const size_t at = rest.rfind('@');
  const size_t host = at == std::string::npos ? 0 : at + 1;
  const size_t host_end = rest.find_first_of("/?#;");
  if (host_end < host) return "the network camera";  // There is no telling where the password ends.
  return "the camera at " + common::printable(rest.substr(host, host_end - host));
}

VideoInput::VideoInput(const std::string& source, const CameraOptions& options) {
  if (is_device_path(source)) {
    open_device(source, options.size);
  } else if (is_stream_address(source)) {
    open_address(source, options.patience);
  } else if (source.find("appsink") == std::string::npos) {
    throw std::runtime_error(
        "its source must be a device such as /dev/video0, an http:// or rtsp:// address, or a GStreamer pipeline "
        "ending in appsink");
  } else if (!capture_->open(source, cv::CAP_GSTREAMER)) {
    throw std::runtime_error("its GStreamer pipeline did not start; try it with gst-launch-1.0 and check the plugins");
  }
}

cv::Mat VideoInput::decode() {
  cv::Mat frame;
  if (!capture_->retrieve(frame)) return {};
  if (jpeg_packets_) return media::decode_image({frame.ptr<char>(), frame.total()});
  if (frame.type() == CV_8UC1) cv::cvtColor(frame, frame, cv::COLOR_GRAY2BGR);
  return frame.type() == CV_8UC3 ? frame : cv::Mat();
}

void VideoInput::open_device(const std::string& path, cv::Size size) {
  if (access(path.c_str(), R_OK | W_OK) != 0) {
    throw std::runtime_error(errno == EACCES ? "permission denied; run `sudo usermod -aG video $USER` and log in again"
                                             : "it does not exist; check its cable and look in /dev/v4l/by-id");
  }
  if (!capture_->open(path, cv::CAP_V4L2)) throw std::runtime_error("it is in use, or is not a V4L2 capture device");
  if (size.empty()) return;
  capture_->set(cv::CAP_PROP_FOURCC, four_cc("MJPG"));  // USB 2 is too slow for large uncompressed frames.
  capture_->set(cv::CAP_PROP_FRAME_WIDTH, size.width);
  capture_->set(cv::CAP_PROP_FRAME_HEIGHT, size.height);
}

void VideoInput::open_address(const std::string& address, common::Seconds patience) {
  const int patience_ms = static_cast<int>(patience * 1000);
  if (!capture_->open(address, cv::CAP_FFMPEG,
                      {cv::CAP_PROP_OPEN_TIMEOUT_MSEC, patience_ms, cv::CAP_PROP_READ_TIMEOUT_MSEC, patience_ms})) {
    throw std::runtime_error("it gave no video stream; check the address, the password and that the camera is on");
  }
  // Each JPEG stands alone, so those that nobody wants need no decoding.
  // A stream carries no FourCC of its own, and OpenCV then gives the first letters of the codec's name.
  constexpr int undecoded = -1;
  const double codec = capture_->get(cv::CAP_PROP_FOURCC);
  const bool jpeg = codec == four_cc("MJPG") || codec == four_cc("mjpe");
  jpeg_packets_ = jpeg && capture_->set(cv::CAP_PROP_FORMAT, undecoded);
}

}  // namespace protocols
