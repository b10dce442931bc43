#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "screens/segments.hpp"
#include "vision/text_reader.hpp"

namespace screens {

/// A line of text, or with no text a drawing.
struct Label {
  cv::Rect box;
  vision::TextLine line;
  float cap_px = 0;
};

/// The stretch of a picture that a band's capitals cover.
cv::Rect box_of(const vision::Band& band);

/// Reads what lies on one surface, on its own, so that the labels of neighbouring buttons stay apart. `marks` are the
/// strokes on it, and `bands` the text that was found over it, which may run on beyond it.
std::vector<Label> read_surface(vision::TextReader& reader, const cv::Mat& picture, const cv::Rect& face,
                                const std::vector<cv::Rect>& marks, const std::vector<vision::Band>& bands,
                                const std::string& language);

}  // namespace screens
