#include "vision/line_reader.hpp"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <string_view>

#include "common/text.hpp"
#include "vision/decoding.hpp"
#include "vision/line_picture.hpp"

namespace vision {
namespace {

constexpr int column_px = 4;

/// From scores, of which a column holds several steps, to probabilities with a row for each step.
cv::Mat1f chances_of(const cv::Mat1f& scores, int outputs) {
  cv::Mat1f chances = cv::Mat(scores.t()).reshape(1, scores.total() / outputs);
  for (int step = 0; step < chances.rows; ++step) {
    cv::Mat1f row = chances.row(step);
    row -= *std::max_element(row[0], row[0] + row.cols);
    cv::exp(row, row);
    row /= cv::sum(row)[0];
  }
  return chances;
}

/// A ring of a few dots looks like a circumflex, which these languages do not put on an a.
bool writes_rings(const std::string& language) {
  return language == "swe" || language == "fin" || language == "dan" || language == "nor";
}

}  // namespace

LineReader::LineReader() : characters_(U'\0' + common::decode_utf8(model_file("alphabet.txt"))) {
  characters_.pop_back();  // The file's newline.
}

bool LineReader::knows(const std::string& language) {
  constexpr std::array<std::string_view, 8> languages{"eng", "fin", "swe", "dan", "nor", "deu", "nld", "spa"};
  return std::ranges::count(languages, language) > 0;
}

std::vector<TextLine> LineReader::read(const std::vector<cv::Mat1f>& pictures, const std::string& language) {
  // OpenCV sets the network up anew for each size of input, so all lines go through side by side.
  constexpr int gap_px = 16;
  if (pictures.empty()) return {};
  std::vector<cv::Range> places;
  for (const auto& picture : pictures) {
    const int start = places.empty() ? 0 : places.back().end + gap_px / column_px;
    places.emplace_back(start, start + (picture.cols + column_px - 1) / column_px);
  }
  cv::Mat1f strip(line_height_px, places.back().end * column_px, 0.F);
  for (size_t i = 0; i < pictures.size(); ++i) {
    pictures[i].copyTo(strip(cv::Rect({places[i].start * column_px, 0}, pictures[i].size())));
  }
  auto chances = chances_of(network_.run(strip), characters_.size());
  if (writes_rings(language)) {
    chances.col(characters_.find(U'å')) += chances.col(characters_.find(U'â'));
    chances.col(characters_.find(U'â')) = 0;
  }
  const int steps = chances.rows / places.back().end;
  std::vector<TextLine> lines(places.size());
  std::ranges::transform(places, lines.begin(), [&](cv::Range place) {
    return decode_line(chances.rowRange(place.start * steps, place.end * steps), characters_);
  });
  return lines;
}

}  // namespace vision
