#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

// Screens drawn at random, in any theme and at any resolution, with the truth about them.
namespace drawn {

struct Theme {
  cv::Vec3b ground{240, 240, 240};
  cv::Vec3b ink{20, 20, 20};
  cv::Vec3b face{170, 90, 30};  // Of buttons.
  cv::Vec3b label{255, 255, 255};
  int font = 0;
  int corner = 8;  // The radius.
  bool outlined = false;
  double shading = 0;  // How much darker a button's foot is than its top, in levels.
};

Theme random_theme(cv::RNG& random);

struct Widget {
  enum class Kind { text, button, field, icon };
  Kind kind = Kind::button;
  cv::Rect box;
  std::string text;  // For an icon, a symbol.
  bool disabled = false;
};

struct Page {
  cv::Size size{480, 640};
  Theme theme;
  std::vector<Widget> widgets;
  cv::Rect popup;  // If not empty, the widgets are dimmed behind it.
  std::vector<Widget> on_popup;
  double dimming = 0.4;
};

/// A title over a grid of buttons, texts and icons, no two of which are alike.
Page random_page(cv::RNG& random);

/// A title, a field, and then the ten digits, shuffled, with Clear and OK.
Page random_pin_pad(cv::RNG& random);

/// The page under a popup that asks "Add a tip?", with the buttons "No tip" and "10 %".
Page with_tip_dialog(Page page);

/// Drawn anew at this scale, as another device would.
cv::Mat draw(const Page& page, double scale = 1);

/// As a camera gives it once rectified: a little out of place, soft, dim, tinted, unevenly lit, glaring and noisy.
cv::Mat photographed(const cv::Mat& screen, cv::RNG& random);

cv::Rect scaled(const cv::Rect& box, double scale);

}  // namespace drawn
