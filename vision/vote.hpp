#pragma once

#include <vector>

#include "vision/reading.hpp"

namespace vision {

/// The best supported of several readings of one line, of which there is at least one. A character's certainty becomes
/// its mean over all of them, so what some read otherwise is in doubt.
TextLine vote(const std::vector<TextLine>& views);

}  // namespace vision
