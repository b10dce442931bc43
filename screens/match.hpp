#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

namespace screens {

struct MatchOptions {
  double least_scale = 0.5;  // Sizes of the template to try. Make them equal for a known scale.
  double most_scale = 2.1;
  bool all = false;  // Else the search may end at the first match that cannot be bettered.
};

inline constexpr size_t most_matches = 200;

/// A match scores at least this.
inline constexpr double least_match_score = 0.8;
/// A place that was refused with a higher score than this proves no absence.
inline constexpr double doubtful_match_score = 0.76;

struct Match {
  cv::Rect box;
  double scale = 1;
  double score = 0;     // From 0 to 1.
  std::string problem;  // Why it is no match, such as "it is dimmer". Empty for a match.
};

/// For messages: its box, scale and score, and why it was refused.
std::string describe(const Match& match);

struct Matches {
  std::vector<Match> found;      // The best first.
  std::optional<Match> nearest;  // The best place that was refused.
};

/// Where `wanted`, from decode_template, shows in an 8-bit BGR picture.
Matches find_image(const cv::Mat& wanted, const cv::Mat& picture, const MatchOptions& options = {});

}  // namespace screens
