#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/geometry.hpp"

namespace vision {

struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// A character read with less certainty than this decides no verdict.
inline constexpr double least_certainty = 0.7;

struct TextLine {
  std::string text;
  double confidence = 0;  // From 0 to 1.
  Box box;                // In pixels of the picture that was given.

  /// From 0 to 1 for each code point of `text`, allowing for a character missed beside it. If empty, `confidence`
  /// stands for all.
  std::vector<float> certainty;
  /// What the second reader made of the line, if it was asked and could read it.
  std::optional<std::string> second_reading;
};

/// Where something that was asked for lies on a display.
struct Located {
  enum class Outcome { found, absent, ambiguous, unreadable };
  struct Place {
    common::Area area;  // In fractions of the display, from its top left.
    Box box;            // In pixels of the picture that was given.
    bool disabled = false;
  };

  Outcome outcome = Outcome::unreadable;
  std::vector<Place> places;  // If it is absent: the nearest miss, if any.
  std::string evidence;       // Scores and rivals, for a message.
};

/// What a display shows, in reading order.
struct Reading {
  std::vector<TextLine> lines;
  std::string problem;           // Why nothing may be concluded, such as a blank picture. Empty for a readable screen.
  bool camera_at_fault = false;  // The problem is the picture's, not a display that is dark.
  std::vector<Located> located;  // The answers to an inquiry, if there was one.
};

/// What is known about a display on a rig.
struct DisplaySetup {
  std::optional<common::Corners> corners;  // Roughly where it lies in the picture. Without them it is searched for.
  std::optional<common::Area> region;      // The part to read, as fractions of the display from its top left.
  std::string language = "eng";            // Tesseract's name for it.

  bool operator==(const DisplaySetup&) const = default;
};

}  // namespace vision
