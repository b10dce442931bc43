#pragma once

#include "language/masker.hpp"
#include "screens/screen.hpp"

// What a recording may take from a screen.
namespace dashboard {

bool mentions_pin(const std::string& text);

/// It is no secret, no card number, and no row of stars for either.
bool fit_to_keep(const std::string& text, const language::Masker& secrets);

/// The same for every text of a locator, and for all that is printed in `box` if it has an image.
bool fit_to_keep(const screens::Locator& locator, const cv::Rect& box, const screens::Screen& screen,
                 const language::Masker& secrets);

}  // namespace dashboard
