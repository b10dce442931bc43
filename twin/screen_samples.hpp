#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "common/geometry.hpp"
#include "twin/display.hpp"
#include "twin/optics.hpp"

namespace twin {

struct ScreenSample {
  cv::Mat image;             // 640 x 480 BGR.
  common::Corners corners;   // Where a terminal model says that the display is. Tilt moves the true corners.
  common::Area text_region;  // The part of the display that holds the lines, in fractions of it from its top left.
};

/// A camera's picture of any lines on one of the twin's displays, for judging readers.
/// `degradation` runs from 0 to 1 and scales tilt, blur, glare and noise. The seed draws them.
ScreenSample sample_screen(DisplayKind kind, const Screen& lines, uint64_t seed, double degradation = usual_degradation,
                           const TouchPage& page = {});

/// A display centred on `centre`, in its bezel.
std::vector<Patch> display_patches(DisplayKind kind, const Screen& lines, common::Vec2 centre, const TouchPage& page);

}  // namespace twin
