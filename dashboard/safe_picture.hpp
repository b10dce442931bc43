#pragma once

#include <mutex>

#include "common/time.hpp"
#include "language/masker.hpp"
#include "vision/screen_reader.hpp"

namespace dashboard {

/// A frame as the camera gave it, with all that is needed to make it fit to show.
struct RawPicture {
  enum class Blur { nothing, what_is_unread, pin_pad_too };

  cv::Mat image;
  common::Seconds exposed = 0;
  vision::DisplaySetup display;  // Without a region, since a card number may stand anywhere.
  language::Masker secrets;
  Blur blur = Blur::what_is_unread;
};

/// Leaves sharp only what it has read and found harmless: secrets and card numbers are blacked out as in the reports,
/// and all around the display, or an unreadable one, is blurred. Any thread may call it.
class PictureCensor {
 public:
  std::string safe_jpeg(const RawPicture& raw);

 private:
  std::mutex mutex_;
  std::optional<vision::ScreenReader> reader_;  // Not loaded unless somebody looks.
};

}  // namespace dashboard
