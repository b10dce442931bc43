#pragma once

#include <opencv2/core/mat.hpp>

namespace screens {

/// The level that this share of the pixels, or of those under `mask`, does not exceed.
int quantile(const cv::Mat1b& levels, double share, const cv::Mat1b& mask = {});

/// For each pixel of an 8-bit, three-channel picture, its greatest channel.
cv::Mat1b greatest_channel(const cv::Mat& picture);

/// The median of each channel.
cv::Vec3b median_colour(const cv::Mat& picture, const cv::Mat1b& mask = {});

}  // namespace screens
