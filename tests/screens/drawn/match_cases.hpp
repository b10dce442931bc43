#pragma once

#include <array>
#include <opencv2/core/mat.hpp>
#include <string_view>

#include "screens/match.hpp"

namespace drawn {

/// What has become of the thing that the template shows. Only the first three are matches.
enum class Fate { kept, masked, flat_kept, removed, lookalike, disabled, dimmed, recoloured, flat_absent };
inline constexpr std::array<std::string_view, 9> fate_names{
    "present", "masked", "flat", "absent", "lookalike", "disabled", "dimmed", "recoloured", "flat absent"};

/// How the picture was made. The template is a crop of a screenshot, but for the last, where a camera took both.
enum class Medium { screenshot, resampled, redrawn, camera, both_camera };
inline constexpr std::array<std::string_view, 5> medium_names{"screenshot", "resampled", "redrawn", "camera",
                                                              "both camera"};

struct MatchCase {
  cv::Mat wanted;
  cv::Mat picture;
  cv::Rect truth;  // Empty if nothing may match.
};

MatchCase match_case(Fate fate, Medium medium, int seed);

enum class Judgement { right, missed, false_match };

Judgement judge(const MatchCase& match_case, const screens::Matches& matches);

}  // namespace drawn
