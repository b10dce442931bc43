#include "vision/text_reader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "vision/glare.hpp"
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

/// More views of a line, with wide or narrow letters brought nearer the usual. A verdict rests on the first two, since
/// the third can lose a faint point or stroke.
std::vector<Framing> other_framings(const Band& band, const Framing& first, const TextLine& line, bool for_verdicts) {
  constexpr float usual_pitch = 0.8F;  // In heights of a capital.
  const float pitch = band.length() / band.cap_px() / std::max<size_t>(1, line.certainty.size());
  const float width = line.certainty.size() < 3 ? 1 : std::clamp(std::sqrt(usual_pitch / pitch), 0.75F, 1.25F);
  const float before_px = first.before_px * 0.6F;
  const float after_px = first.after_px * 0.6F;
  std::vector<Framing> framings{{before_px, after_px, 0.93F, width}, {before_px, after_px, 1.08F, width * 1.15F}};
  if (!for_verdicts)
    framings.push_back({.before_px = before_px, .after_px = after_px, .width = width * 1.15F, .gamma = 3});
  return framings;
}

/// Whether the two models think so little of it that it is an icon, a frame or a speck. What the picture's edge cuts
/// is mostly print around the display.
bool is_clutter(const Band& band, const TextLine& line, cv::Size picture) {
  if (line.text.empty()) return true;
  const float certainty = std::reduce(line.certainty.begin(), line.certainty.end()) / line.certainty.size();
  const bool cut =
      std::ranges::any_of(band.outline(1, 0.2F * band.cap_px(), 0.2F * band.cap_px()),
                          [&](cv::Point2f corner) { return !cv::Rect2f({}, cv::Size2f(picture)).contains(corner); });
  if (cut) return band.score * certainty < 0.6F;
  // A lone 0 or O is unsure only of which it is, so there the finder has more say.
  if (line.certainty.size() <= 2) return band.score * band.score * certainty < 0.39F;
  return band.score * certainty < (line.certainty.size() <= 4 ? 0.3F : 0.2F);
}

/// Blur turns 8 into 0 and a comma into a point, and leaves the model as sure as before. Nor is its sureness worth much
/// in a line where it doubts many other characters.
void doubt_if_illegible(const cv::Mat1f& picture, TextLine& line) {
  constexpr double least_sharpness = 1.42;
  const auto doubted = std::ranges::count_if(symbols_of(line), &Symbol::doubted);
  const bool patchy = doubted >= 3 && 3 * doubted > std::ssize(line.certainty);
  if (!patchy && sharpness_of(picture) >= least_sharpness) return;
  line.confidence = 0;
  std::ranges::fill(line.certainty, 0);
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

void TextReader::read_with_model(const cv::Mat& picture, std::vector<Piece>& pieces, const TextTask& task) {
  // One view can lose half of a double letter and still be sure, so no verdict rests on one alone.
  const double beyond_doubt = task.for_verdicts ? INFINITY : 0.9;
  const int most_reread_px = task.for_verdicts ? 1600 : 3000;
  std::vector<cv::Mat1f> pictures(pieces.size());
  std::ranges::transform(pieces, pictures.begin(), &Piece::picture);
  const auto lines = reader_.read(pictures, task.language);
  std::vector<Piece*> unsure;
  pictures.clear();
  int reread_px = 0;
  for (size_t i = 0; i < pieces.size(); ++i) {
    auto& piece = pieces[i];
    piece.line = lines[i];
    if (piece.line.confidence >= beyond_doubt || reread_px > most_reread_px) continue;
    unsure.push_back(&piece);
    for (const auto& framing : other_framings(piece.band, piece.framing, piece.line, task.for_verdicts)) {
      reread_px += pictures.emplace_back(line_picture(picture, piece.band, framing)).cols;
    }
  }
  const auto again = reader_.read(pictures, task.language);
  auto next = again.begin();
  for (auto* piece : unsure) {
    std::vector views{piece->line};
    while (views.size() <= again.size() / unsure.size()) views.push_back(*next++);
    piece->line = vote(views);
  }
}

void TextReader::examine(const cv::Mat& picture, Piece& piece, const std::string& language) {
  auto& line = piece.line;
  doubt_if_illegible(piece.picture, line);
  doubt_ends_in_glare(picture, piece.band, line);
  if (!LineReader::knows(language)) return;
  if (line.confidence > 0 && line.confidence < least_certainty) check_letters(tesseract(language), piece.picture, line);
  if (!digits_in(line.text).empty()) check_digits(tesseract(language), piece.picture, line);
}

std::vector<PlacedLine> TextReader::read(const cv::Mat& picture, const TextTask& task) {
  return read_rows(picture, rows_of(find(picture, task.finder_pixels)), task);
}

std::vector<PlacedLine> TextReader::read_rows(const cv::Mat& picture, const std::vector<Row>& rows,
                                              const TextTask& task) {
  std::vector<Piece> pieces;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < rows[row].size(); ++i) {
      const auto framing = framing_in(rows[row], i);
      pieces.push_back({rows[row][i], framing, row, line_picture(picture, rows[row][i], framing)});
    }
  }
  const bool known = LineReader::knows(task.language);
  if (known) read_with_model(picture, pieces, task);
  std::vector<PlacedLine> lines(rows.size());
  for (auto& piece : pieces) {
    if (!known) piece.line = tesseract(task.language).read(as_print(piece.picture, {}));
    if (is_clutter(piece.band, piece.line, picture.size())) continue;
    if (task.for_verdicts) examine(picture, piece, task.language);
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
