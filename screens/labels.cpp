#include "screens/labels.hpp"

#include <algorithm>
#include <optional>

#include "screens/grouping.hpp"
#include "vision/symbols.hpp"

namespace screens {
namespace {

using vision::Band;

constexpr int least_drawing_px = 9;

Band band_between(const Band& band, float from_x, float to_x) {
  return {{from_x, band.y_at(from_x)}, {to_x, band.y_at(to_x)}, band.cap_px(), band.cap_px(), band.score};
}

/// Whether the mark is a letter or a word of this band.
bool belongs_to(const cv::Rect& mark, const Band& band) {
  const auto reach = grown(box_of(band), cvRound(0.45 * band.cap_px()) + 1);
  const auto common = mark & reach;
  return !common.empty() && common.height >= 0.7 * mark.height;
}

/// The stretches of the band that have these marks under them, cut where a gap is too wide for a space.
std::vector<Band> inked_parts(const Band& band, const std::vector<cv::Rect>& marks) {
  std::vector<cv::Rect> letters;
  std::ranges::copy_if(marks, std::back_inserter(letters),
                       [&](const cv::Rect& mark) { return belongs_to(mark, band); });
  std::vector<Band> parts;
  for (const auto& words : grouped(letters, cvRound(1.4 * band.cap_px()))) {
    parts.push_back(band_between(band, words.x, words.br().x));
  }
  return parts;
}

/// Joins the parts that are one line: the finder may give a line in pieces, or twice.
std::vector<Band> lines_among(const std::vector<Band>& parts) {
  std::vector<Band> lines;
  for (const auto& part : parts) {
    const auto same_line = [&](const Band& line) {
      const float cap_px = std::max(line.cap_px(), part.cap_px());
      const float gap = std::max(line.left.x - part.right.x, part.left.x - line.right.x);
      const bool alike = std::min(line.cap_px(), part.cap_px()) > 0.75F * cap_px;
      return gap < (alike ? cap_px : -0.5F * std::min(line.length(), part.length())) &&
             std::abs(line.y_at(part.centre().x) - part.centre().y) < 0.4F * cap_px;
    };
    auto joined = part;
    for (const auto& line : lines) {
      if (!same_line(line)) continue;
      joined = band_between(line.length() > joined.length() ? line : joined, std::min(line.left.x, joined.left.x),
                            std::max(line.right.x, joined.right.x));
    }
    std::erase_if(lines, same_line);
    lines.push_back(joined);
  }
  return lines;
}

/// Reads text on one surface.
struct SurfaceReader {
  vision::TextReader& reader;
  const cv::Mat& picture;
  cv::Rect face;
  const std::string& language;

  /// The reader looks past a band's ends. It is shown plain ground there, lest it take an edge or an icon for a letter.
  std::optional<Label> read(Band band) const {
    const float cap_px = band.cap_px();
    const auto box = grown(box_of(band), cvRound(0.25 * cap_px)) & face;
    const auto area = grown(box_of(band), cvRound(0.5 * cap_px) + 1) & face;
    if (box.empty()) return std::nullopt;
    const int margin = cvCeil(1.5 * cap_px);
    cv::Mat alone(area.size() + cv::Size(2 * margin, 2 * margin), CV_8UC3);
    cv::copyMakeBorder(picture(area), alone, margin, margin, margin, margin,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    const cv::Point2f shift = cv::Point(margin, margin) - area.tl();
    band.left += shift;
    band.right += shift;
    const auto lines = reader.read_rows(alone, {{band}}, {.language = language, .for_verdicts = true});
    if (lines.empty()) return std::nullopt;
    Label label{box, lines[0].line, cap_px};
    label.line.box = {box.x, box.y, box.width, box.height};
    return label;
  }

  /// The finder needs a few letters to be sure of a line, but a digit or a capital is just as high as its ink.
  std::optional<Label> read_lone(const cv::Rect& marks) const {
    constexpr double sure = 0.85;
    const auto ink = ink_in(picture, marks).box;
    if (ink.height < least_drawing_px || ink.width > 2.2 * ink.height) return std::nullopt;
    const float y = centre_of(ink).y;
    const float cap_px = ink.height;
    auto label = read({cv::Point2f(ink.x, y), cv::Point2f(ink.br().x, y), cap_px, cap_px, 1});
    // With no neighbours to go by, the reader wavers between 0 and O. A zero is the narrower.
    const bool oval = label && (label->line.text == "0" || label->line.text == "O" || label->line.text == "o");
    if (oval && ink.width < 0.85 * ink.height) {
      label->line.text = "0";
      return label;
    }
    if (!label || label->line.confidence < sure) return std::nullopt;
    const auto symbols = vision::symbols_of(label->line);
    const auto all = [&](auto test) { return std::ranges::all_of(symbols, test, &vision::Symbol::point); };
    // Many an icon looks like one letter.
    return all(vision::is_digit) || (symbols.size() > 1 && all(vision::is_letter)) ? label : std::nullopt;
  }
};

bool in_doubt(const Label& label) {
  return std::ranges::any_of(vision::symbols_of(label.line), &vision::Symbol::doubted);
}

}  // namespace

cv::Rect box_of(const Band& band) {
  const auto outline = band.outline(1, 0, 0);
  return {cv::Point2f(band.left.x, std::min(outline[0].y, outline[1].y)),
          cv::Point2f(band.right.x, std::max(outline[2].y, outline[3].y))};
}

std::vector<Label> read_surface(vision::TextReader& reader, const cv::Mat& picture, const cv::Rect& face,
                                const std::vector<cv::Rect>& marks, const std::vector<Band>& bands,
                                const std::string& language) {
  constexpr int drawing_gap_px = 4;
  constexpr size_t most_lone_reads = 40;  // Beyond that the surface is a photograph or a map.
  const SurfaceReader surface{reader, picture, face, language};
  std::vector<Band> parts;
  for (const auto& band : bands) std::ranges::copy(inked_parts(band, marks), std::back_inserter(parts));
  std::vector<Label> labels;
  auto others = marks;
  for (const auto& band : lines_among(parts)) {
    auto label = surface.read(band);
    if (band.length() < 2 * band.cap_px() && (!label || in_doubt(*label))) {
      if (auto again = surface.read_lone(grown(box_of(band), cvRound(0.3 * band.cap_px())) & face)) label = again;
    }
    if (!label) continue;
    labels.push_back(*label);
    std::erase_if(others, [&](const cv::Rect& mark) { return belongs_to(mark, band); });
  }
  auto drawings = grouped(others, drawing_gap_px);
  std::erase_if(drawings, [](const cv::Rect& box) { return std::max(box.width, box.height) < least_drawing_px; });
  for (const auto& box : drawings) {
    const auto label = drawings.size() <= most_lone_reads ? surface.read_lone(box) : std::nullopt;
    labels.push_back(label.value_or(Label{box}));
  }
  return labels;
}

}  // namespace screens
