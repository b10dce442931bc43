#pragma once

#include "common/geometry.hpp"
#include "tests/dashboard/served.hpp"

/// Debian's Chromium without a window, worked through its WebDriver.
class Browser {
 public:
  /// Reports the test as skipped if it is not.
  static bool installed();

  explicit Browser(const support::ScratchFolder& folder);
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  void open(const std::string& url);
  /// The value of a JavaScript expression.
  nlohmann::json evaluate(const std::string& expression);
  /// Fails the test if the expression does not come true.
  void await(const std::string& expression);
  /// With the mouse, once there is such an element that holds this text.
  void click(const std::string& selector, const std::string& text = "");
  /// Presses at one point of the window and lets go at another.
  void stroke(common::Vec2 from, common::Vec2 to);
  /// What the page's scripts and its content policy have complained of.
  std::vector<std::string> errors();

 private:
  nlohmann::json call(const std::string& method, const std::string& path, const nlohmann::json& values);

  support::Program driver_;
  int port_ = 0;
  std::string session_ = "/session";
};
