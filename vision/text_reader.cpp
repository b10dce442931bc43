#include "vision/text_reader.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "vision/second_reader.hpp"
#include "vision/symbols.hpp"
#include "vision/vote.hpp"

namespace vision {
namespace {

/// Margins wide enough for a character that the finder missed, but short of the neighbours.
Framing framing_in(const Row& row, size_t index) {
  const auto& band = row[index];
  Framing framing{1.2F * band.left_cap_px, 1.2F * band.right_cap_px};
  const auto share_of_gap = [](const Band& first, const Band& second) {
    return std::max(0.F, 0.6F * (second.left.x - first.right.x));
  };
  if (index > 0) framing.before_px = std::min(framing.before_px, share_of_gap(row[index - 1], band));
  if (index + 1 < row.size()) framing.after_px = std::min(framing.after_px, share_of_gap(band, row[index + 1]));
  return framing;
}

/// Whether both models think so little of it that it is an icon, a frame or a speck.
bool is_clutter(const Band& band, const TextLine& line) {
  if (line.text.empty()) return true;
  const float certainty = std::reduce(line.certainty.begin(), line.certainty.end()) / line.certainty.size();
  return band.score * certainty < (line.certainty.size() <= 2 ? 0.55F : 0.4F);
}

void append(TextLine& row, const TextLine& piece) {
  if (row.text.empty()) {
    row = piece;
    return;
  }
  if (row.second_reading || piece.second_reading) {
    row.second_reading = row.second_reading.value_or(row.text) + ' ' + piece.second_reading.value_or(piece.text);
  }
  row.text += ' ' + piece.text;
  row.certainty.push_back(1);
  row.certainty.insert(row.certainty.end(), piece.certainty.begin(), piece.certainty.end());
  row.confidence = std::min(row.confidence, piece.confidence);
}

}  // namespace

TesseractReader& TextReader::tesseract(const std::string& language) {
  return tesseracts_.try_emplace(language, language).first->second;
}

void TextReader::read_with_model(const cv::Mat& picture, std::vector<Piece>& pieces) {
  constexpr double beyond_doubt = 0.9;
  constexpr int most_reread_px = 1200;
  constexpr std::array<std::array<float, 2>, 2> other_views{{{0.92F, 1.12F}, {1.1F, 0.98F}}};  // Height and width.
  std::vector<cv::Mat1f> pictures(pieces.size());
  std::ranges::transform(pieces, pictures.begin(), &Piece::picture);
  const auto lines = reader_.read(pictures);
  std::vector<Piece*> unsure;
  pictures.clear();
  int reread_px = 0;
  for (size_t i = 0; i < pieces.size(); ++i) {
    auto& piece = pieces[i];
    piece.line = lines[i];
    if (piece.line.confidence >= beyond_doubt || reread_px > most_reread_px) continue;
    unsure.push_back(&piece);
    for (const auto& [height, width] : other_views) {
      pictures.push_back(
          line_picture(picture, piece.band, {piece.framing.before_px, piece.framing.after_px, height, width}));
      reread_px += pictures.back().cols;
    }
  }
  const auto again = reader_.read(pictures);
  for (size_t i = 0; i < unsure.size(); ++i) unsure[i]->line = vote({unsure[i]->line, again[2 * i], again[2 * i + 1]});
}

std::vector<PlacedLine> TextReader::read(const cv::Mat& picture, const TextTask& task) {
  const auto rows = rows_of(finder_.find(picture, task.finder_pixels));
  std::vector<Piece> pieces;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < rows[row].size(); ++i) {
      const auto framing = framing_in(rows[row], i);
      pieces.push_back({rows[row][i], framing, row, line_picture(picture, rows[row][i], framing)});
    }
  }
  const bool known = LineReader::knows(task.language);
  if (known) read_with_model(picture, pieces);
  std::vector<PlacedLine> lines(rows.size());
  for (auto& piece : pieces) {
    if (!known) piece.line = tesseract(task.language).read(as_print(piece.picture, 0.6));
    if (is_clutter(piece.band, piece.line)) continue;
    if (known && task.check_digits && !digits_in(piece.line.text).empty()) {
      piece.line.second_reading = second_reading(tesseract(task.language), piece.picture, piece.line.text);
    }
    auto& placed = lines[piece.row];
    const float cap_px = piece.band.cap_px();
    placed.cap_px = placed.outlines.empty() ? cap_px : std::min(placed.cap_px, cap_px);
    placed.outlines.push_back(piece.band.outline(1.5F, 0.3F * cap_px, 0.3F * cap_px));
    append(placed.line, piece.line);
  }
  std::erase_if(lines, [](const PlacedLine& placed) { return placed.outlines.empty(); });
  return lines;
}

}  // namespace vision
