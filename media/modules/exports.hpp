#pragma once

#include "media/codecs.hpp"

// What the modules offer, under names that dlsym can find.
extern "C" {
void orchestrator_decode_image(const cv::Mat& file, int flags, cv::Mat& image);
void orchestrator_encode_image(const std::string& extension, const cv::Mat& image, const std::vector<int>& options,
                               std::vector<uchar>& file);
cv::VideoCapture* orchestrator_new_video_capture();
}
