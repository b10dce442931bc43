#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "screens/layout.hpp"
#include "screens/screen.hpp"

namespace screens {

/// The elements on the screen, each with its chance of being of each class: a prior given its parent, times the
/// likelihoods of its shape, its content and its light.
std::vector<Element> classify(const Surface& screen, const cv::Mat& picture);

}  // namespace screens
