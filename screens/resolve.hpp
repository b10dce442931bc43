#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "screens/locator.hpp"
#include "screens/screen.hpp"

namespace screens {

struct Place {
  cv::Rect box;
  bool disabled = false;  // It is, or lies in, a button that looks greyed out.
};

struct Resolution {
  enum class Outcome : std::uint8_t {
    found,       // Exactly one place.
    absent,      // From a screen that was read well enough to tell.
    ambiguous,   // Several places, so none may be tapped.
    unreadable,  // The evidence supports none of these; another frame may.
  };
  Outcome outcome = Outcome::unreadable;
  std::vector<Place> places;
  std::string evidence;  // For a message: the rivals, the nearest miss, or what the screen shows. It gives positions.
  std::optional<cv::Rect> nearest;  // If there is no place, the best miss.
};

/// A label stands for its whole button or field. Throws PictureError for an image that decode_template refuses.
Resolution resolve(const Screen& screen, const Locator& locator);

/// The same for an image alone, which needs no parsing.
Resolution resolve_image(const cv::Mat& picture, const ImageFile& image);

/// The keys of a PIN pad by digit, if each of the ten is on exactly one key, and nine are read surely or alike by both
/// readers.
std::optional<std::array<cv::Rect, 10>> digit_keys(const Screen& screen);

}  // namespace screens
