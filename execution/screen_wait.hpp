#pragma once

#include "execution/lane.hpp"

namespace execution {

/// A watch keeps the gantry at least this long, however urgently it is needed elsewhere.
inline constexpr Seconds watch_before_yielding = 3;

/// Takes frames until the look is decided. Returns a regex's groups, or ends with StepFailure or RigError.
/// With `holding`, the lane holds the gantry and still does afterwards; without, it takes a turn for each frame.
Task<std::vector<std::string>> wait_for_screen(Lane& lane, language::Look look, bool holding,
                                               reports::StepRecord& record);

struct Sighting {
  std::vector<vision::Located> located;
  cv::Size frame_size;
};

/// The same for a look with locators, by a lane that holds the gantry. It has held it ever since the deciding frame.
Task<Sighting> find_on_screen(Lane& lane, language::Look look, reports::StepRecord& record);

/// A turn that brings the camera to the lane's display.
planning::Turn turn_to_look(Lane& lane);

}  // namespace execution
