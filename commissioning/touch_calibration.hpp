#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "language/rig.hpp"
#include "screens/inspector.hpp"

namespace commissioning {

/// Ties a touch screen's picture to the gantry, from places that a person has put the finger on.
class TouchCalibration {
 public:
  struct Fit {
    language::TouchScreen screen;  // In rig coordinates.
    double worst_miss_mm = 0;      // Of a mark. Three marks always fit exactly.
  };

  /// Texts are looked up in this picture from now on, since a touch may change the screen.
  void set_view(cv::Mat frame, vision::DisplaySetup setup);

  /// In fractions of the display: a corner such as `top left`, or the middle of a text or its button.
  /// Throws language::InputError.
  common::Vec2 place_of(const std::string& name);
  /// Of `green`, `red` and `yellow`, those whose usual labels are in the picture.
  std::map<std::string, std::string> usual_keys();

  void mark(const std::string& name, common::Vec3 tool);
  size_t marks() const { return marks_.size(); }
  /// Nothing until three marks lie well apart and not in line.
  std::optional<Fit> fit() const;

 private:
  struct Mark {
    common::Vec2 place;
    common::Vec3 tool;
  };

  cv::Mat frame_;
  vision::DisplaySetup setup_;
  screens::Inspector inspector_;
  std::map<std::string, Mark> marks_;
};

}  // namespace commissioning
