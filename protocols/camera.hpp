#pragma once

#include <memory>
#include <opencv2/core/types.hpp>
#include <string>

#include "common/time.hpp"
#include "protocols/frame_source.hpp"

namespace protocols {

struct CameraOptions {
  cv::Size size;                  // Asked of a V4L2 device. Empty leaves its default.
  common::Seconds patience = 10;  // For the first frame, and for a fresh one beyond the lag.
};

/// A camera read through OpenCV: a V4L2 device (`/dev/video0`), an `http://` MJPEG or `rtsp://` address, or a GStreamer
/// pipeline ending in `appsink`. `lag` is the longest from exposure to arrival while no frames are queued.
/// A bad source is reported by `capture`. No problem ever quotes the credentials that a source may hold.
std::shared_ptr<FrameSource> make_camera(const std::string& source, common::Seconds lag, CameraOptions options = {});

}  // namespace protocols
