#pragma once

#include <opencv2/videoio.hpp>
#include <string>

#include "media/codecs.hpp"
#include "protocols/camera.hpp"

namespace protocols {

/// What to call a camera in messages: without the user, password, path or query of an address.
std::string camera_name(const std::string& source);

/// One opening of a camera. Every call may block.
class VideoInput {
 public:
  /// Throws std::runtime_error with the likely cause.
  VideoInput(const std::string& source, const CameraOptions& options);

  /// Takes the next frame off the queue, without decoding it where the format allows. False if the camera is lost.
  bool grab() { return capture_->grab(); }
  /// The frame last grabbed, as 8-bit BGR. Empty if it is corrupt.
  cv::Mat decode();
  bool grabs_without_decoding() const { return jpeg_packets_; }

 private:
  void open_device(const std::string& path, cv::Size size);
  void open_address(const std::string& address, common::Seconds patience);

  std::unique_ptr<cv::VideoCapture> capture_ = media::new_video_capture();
  bool jpeg_packets_ = false;
};

}  // namespace protocols
