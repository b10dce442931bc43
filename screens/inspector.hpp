#pragma once

#include <list>
#include <optional>

#include "screens/inquiry.hpp"
#include "screens/parser.hpp"
#include "screens/picture.hpp"
#include "vision/screen_reader.hpp"

namespace screens {

/// Reads a frame from a rig's camera, and finds in it what is asked for. Use one per thread.
class Inspector {
 public:
  /// Places are fractions of the display where `setup.corners` put it, not where it is seen: the camera and the tool
  /// keep their places when a terminal shifts, so only then does a point of the picture stay one point of the rig.
  vision::Reading inspect(const cv::Mat& frame, const vision::DisplaySetup& setup, const Inquiry& inquiry);

 private:
  /// A frame that was made out well, kept so that an unchanged screen is not parsed again.
  struct Seen {
    vision::DisplaySetup setup;
    cv::Mat smoothed;
    vision::Reading reading;
    Rectified display;
    std::optional<Screen> screen;
    int reuses_in_a_row = 0;
  };

  std::optional<Seen> recall(const cv::Mat& smoothed, const vision::DisplaySetup& setup);
  std::vector<vision::Located> locate(Seen& seen, const Inquiry& inquiry);

  std::list<Seen> recent_;  // The last used first.
  vision::ScreenReader reader_;
  std::optional<ScreenParser> parser_;  // Made when first needed.
};

/// For messages.
std::string describe(const Inquiry& inquiry);

/// Throws PictureError, with the file's name, for an image that cannot be searched for.
void check_images(const Inquiry& inquiry);

}  // namespace screens
