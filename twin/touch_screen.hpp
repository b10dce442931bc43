#pragma once

#include "twin/display.hpp"

// The two touch models: where their widgets lie, and how they look.
namespace twin {

/// All that can be disabled.
std::vector<std::string> widget_names();

/// At the display's own resolution.
cv::Mat paint_touch_page(DisplayKind kind, const Screen& lines, const TouchPage& page);

/// The widget that a touch works, or an empty name. Places are millimetres from the display's centre, with Y up.
std::string touched_widget(DisplayKind kind, const TouchPage& page, common::Vec2 landed, common::Vec2 lifted);

}  // namespace twin
