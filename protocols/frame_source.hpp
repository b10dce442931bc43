#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>

namespace protocols {

struct Capture {
  cv::Mat image;        // 8-bit BGR, never written to again.
  std::string problem;  // Why there is no image.
};

/// A camera. Constructing one opens nothing, no call blocks, and a lost camera is reopened by the next capture.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  /// Calls `done` once, on any thread, with a frame whose exposure began after this call. Calls may overlap.
  virtual void capture(std::function<void(Capture)> done) = 0;
};

}  // namespace protocols
