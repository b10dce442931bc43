#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "vision/line_finder.hpp"
#include "vision/line_picture.hpp"
#include "vision/line_reader.hpp"
#include "vision/tesseract_reader.hpp"

namespace vision {

/// A row of text, placed in the picture that was read.
struct PlacedLine {
  TextLine line;
  std::vector<Quad> outlines;
  float cap_px = 0;  // Of its smallest text.
};

struct TextTask {
  std::string language;
  double finder_pixels = 0;   // How large a picture the line finder starts with.
  bool for_verdicts = false;  // Also asks the second reader, and looks for blur and glare.
};

/// Finds the rows of text in a picture and reads them.
class TextReader {
 public:
  std::vector<PlacedLine> read(const cv::Mat& picture, const TextTask& task);

  /// The two halves of `read`, for a caller that knows more about where text lies.
  std::vector<Band> find(const cv::Mat& picture, double pixels) { return finder_.find(picture, pixels); }
  std::vector<PlacedLine> read_rows(const cv::Mat& picture, const std::vector<Row>& rows, const TextTask& task);

 private:
  struct Piece {
    Band band;
    Framing framing;
    size_t row = 0;
    cv::Mat1f picture;
    TextLine line;
  };

  void read_with_model(const cv::Mat& picture, std::vector<Piece>& pieces, const TextTask& task);
  void examine(const cv::Mat& picture, Piece& piece, const std::string& language);
  TesseractReader& tesseract(const std::string& language);

  LineFinder finder_;
  LineReader reader_;
  std::map<std::string, TesseractReader> tesseracts_;
};

}  // namespace vision
