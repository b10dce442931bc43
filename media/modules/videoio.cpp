#include <opencv2/videoio.hpp>

#include "media/modules/exports.hpp"

cv::VideoCapture* orchestrator_new_video_capture() {
  return new cv::VideoCapture;
}
