#include "vision/line_reader.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <string_view>

#include "common/text.hpp"
#include "vision/line_picture.hpp"
#include "vision/symbols.hpp"

namespace vision {
namespace {

constexpr int step_px = 4;
constexpr int nothing = 0;
constexpr int space = 1;

/// From scores with a column for each step to probabilities with a row for each.
cv::Mat1f chances_of(const cv::Mat1f& scores) {
  cv::Mat1f chances = scores.t();
  for (int step = 0; step < chances.rows; ++step) {
    cv::Mat1f row = chances.row(step);
    row -= *std::max_element(row[0], row[0] + row.cols);
    cv::exp(row, row);
    row /= cv::sum(row)[0];
  }
  return chances;
}

/// A character, and the steps at which it is the likeliest.
struct Emission {
  int output = nothing;
  int begin = 0;
  int end = 0;
};

std::vector<Emission> likeliest_path(const cv::Mat1f& chances) {
  std::vector<Emission> path;
  for (int step = 0; step < chances.rows; ++step) {
    const int best = std::max_element(chances[step], chances[step] + chances.cols) - chances[step];
    const bool repeated = !path.empty() && path.back().output == best && (path.back().end == step || best == space);
    if (repeated) {
      path.back().end = step + 1;
    } else if (best != nothing && !(best == space && path.empty())) {
      path.push_back({best, step, step + 1});
    }
  }
  if (!path.empty() && path.back().output == space) path.pop_back();
  return path;
}

}  // namespace

LineReader::LineReader() : characters_(U'\0' + common::decode_utf8(model_file("alphabet.txt"))) {
  characters_.pop_back();  // The file's newline.
  for (const char32_t point : characters_) {
    const char32_t other = utf8proc_isupper(point) != 0 ? utf8proc_tolower(point) : utf8proc_toupper(point);
    other_case_.push_back(characters_.find(characters_.find(other) == std::u32string::npos ? point : other));
  }
}

bool LineReader::knows(const std::string& language) {
  constexpr std::array<std::string_view, 8> languages{"eng", "fin", "swe", "dan", "nor", "deu", "nld", "spa"};
  return std::ranges::count(languages, language) > 0;
}

TextLine LineReader::decode(const cv::Mat1f& chances) const {
  // Case decides no verdict, so doubt between `o` and `O` is none.
  const auto chance = [&](int step, int output) {
    return chances(step, output) + (other_case_[output] == output ? 0 : chances(step, other_case_[output]));
  };
  const auto path = likeliest_path(chances);
  std::u32string text;
  TextLine line;
  for (const auto& emission : path) {
    float missed = 1;
    for (int step = emission.begin; step < emission.end; ++step) missed *= 1 - chance(step, emission.output);
    text += characters_[emission.output];
    line.certainty.push_back(std::min(1.F, 1 - missed));
  }
  // A character that nearly showed between two others casts doubt on both.
  line.confidence = 1;
  for (size_t next = 0; next <= path.size(); ++next) {
    const auto before = next > 0 ? path[next - 1] : Emission{};
    const auto after = next < path.size() ? path[next] : Emission{nothing, chances.rows};
    const bool space_matters = is_digit(characters_[before.output]) && is_digit(characters_[after.output]);
    float clear = 1;
    for (int step = before.end; step < after.begin; ++step) {
      float harmless = chances(step, nothing) + (space_matters ? 0 : chances(step, space));
      if (step == before.end && before.output > space) harmless += chance(step, before.output);
      if (step + 1 == after.begin && after.output > space) harmless += chance(step, after.output);
      clear = std::min(clear, harmless);
    }
    for (const size_t i : {next - 1, next}) {
      if (i < path.size()) line.certainty[i] = std::min(line.certainty[i], clear);
    }
    line.confidence = std::min<double>(line.confidence, clear);
  }
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i].output != space) line.confidence = std::min<double>(line.confidence, line.certainty[i]);
  }
  line.text = common::encode_utf8(text);
  return line;
}

std::vector<TextLine> LineReader::read(const std::vector<cv::Mat1f>& pictures) {
  // OpenCV sets the network up anew for each size of input, so all lines go through side by side.
  constexpr int gap_px = 24;
  if (pictures.empty()) return {};
  std::vector<cv::Range> places;
  for (const auto& picture : pictures) {
    const int start = places.empty() ? 0 : places.back().end + gap_px / step_px;
    places.emplace_back(start, start + (picture.cols + step_px - 1) / step_px);
  }
  cv::Mat1f strip(line_height_px, places.back().end * step_px, 0.F);
  for (size_t i = 0; i < pictures.size(); ++i) {
    pictures[i].copyTo(strip(cv::Rect({places[i].start * step_px, 0}, pictures[i].size())));
  }
  const auto chances = chances_of(network_.run(strip));
  std::vector<TextLine> lines(places.size());
  std::ranges::transform(places, lines.begin(), [&](cv::Range place) { return decode(chances.rowRange(place)); });
  return lines;
}

}  // namespace vision
