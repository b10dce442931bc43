#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

#include "vision/reading.hpp"

namespace vision {

/// The likeliest text, with each character's probability as its certainty. `chances` has a row for each step along
/// the line and a column for each of `characters`, of which the first stands for no character.
TextLine decode_line(const cv::Mat1f& chances, std::u32string_view characters);

}  // namespace vision
