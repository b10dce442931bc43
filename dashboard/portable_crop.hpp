#pragma once

#include "screens/locator.hpp"
#include "screens/screen.hpp"

namespace dashboard {

/// The locator with the ground around its image made transparent, since another model's theme has another ground.
/// Unchanged if the ground is what gives the image its shape, or if it would no longer find the same place.
screens::Locator without_ground(const screens::Locator& locator, const screens::Screen& screen);

}  // namespace dashboard
