#pragma once

#include "dashboard/written_step.hpp"
#include "language/masker.hpp"
#include "language/rig.hpp"
#include "screens/screen.hpp"

namespace dashboard {

/// Something that a person has asked the rig to do to the terminal.
struct Input {
  WrittenStep step;
  std::string key;  // The model's key that it presses, if any.
};

Input key_input(const language::Key& key);

/// A pointer's way over an upright display, in its pixels.
struct Stroke {
  cv::Point2d from;
  cv::Point2d to;
};

/// Words a stroke as a click, a drag or a digit. Throws a Refusal if it could give a PIN away.
Input gesture_input(const screens::Screen& screen, Stroke stroke, const language::Terminal& terminal,
                    const language::Masker& secrets, bool pin_expected);

}  // namespace dashboard
