#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace screens {

/// As in `[x, y, width, height]`.
std::string box_text(const cv::Rect& box);

cv::Rect grown(const cv::Rect& box, int by);
cv::Point2d centre_of(const cv::Rect& box);

/// How much of `box` lies in `other`, from 0 to 1.
double share_within(const cv::Rect& box, const cv::Rect& other);

/// Intersection over union.
double overlap_of(const cv::Rect& a, const cv::Rect& b);

bool share_a_row(const cv::Rect& a, const cv::Rect& b);
bool share_a_column(const cv::Rect& a, const cv::Rect& b);

/// Joins boxes that come within `gap_px` of each other, directly or through others, and gives each group's box.
std::vector<cv::Rect> grouped(const std::vector<cv::Rect>& boxes, int gap_px);

/// For each box, the smallest of `containers` that holds nearly all of it and is larger, or -1.
std::vector<int> parents_among(const std::vector<cv::Rect>& containers, const std::vector<cv::Rect>& boxes);

}  // namespace screens
