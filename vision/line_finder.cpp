#include "vision/line_finder.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace vision {
namespace {

constexpr int cell_px = 4;

/// What the model says of a cell that a line's middle runs through.
struct Cell {
  cv::Point2f middle;
  float cap_px = 0;
  float score = 0;
};

/// Local detail at even contrast, as in training/inputs.py.
cv::Mat finder_input(const cv::Mat& picture) {
  const cv::Size window(31, 31);
  cv::Mat detail;
  cv::Mat mean;
  cv::Mat energy;
  picture.convertTo(detail, CV_32F);
  cv::blur(detail, mean, window);
  detail -= mean;
  cv::transform(detail.mul(detail), energy, cv::Matx13f::all(1.F / 3));
  cv::blur(energy, energy, window);
  cv::sqrt(cv::max(energy, 0), energy);
  cv::cvtColor(energy + 6, energy, cv::COLOR_GRAY2BGR);
  return detail / energy;
}

/// Groups neighbouring cells that point to the same middle line.
std::vector<std::vector<Cell>> stretches(const cv::Mat1f& output, cv::Size grid) {
  constexpr float least_logit = -0.9F;
  const auto cell_at = [&](cv::Point at) {
    const int index = at.y * grid.width + at.x;
    return Cell{{(at.x + 0.5F) * cell_px, (at.y + 0.5F + output(1, index)) * cell_px},
                16 * std::exp(std::clamp(output(2, index), -2.F, 3.F)),
                1 / (1 + std::exp(-output(0, index)))};
  };
  cv::Mat1b open = output.row(0).reshape(1, grid.height) > least_logit;
  std::vector<cv::Point> seeds;
  cv::findNonZero(open, seeds);
  std::vector<std::vector<Cell>> groups;
  for (const auto& seed : seeds) {
    if (open(seed) == 0) continue;
    open(seed) = 0;
    auto& group = groups.emplace_back();
    for (std::vector pending{seed}; !pending.empty();) {
      const auto at = pending.back();
      pending.pop_back();
      const auto cell = group.emplace_back(cell_at(at));
      for (int i = 0; i < 9; ++i) {
        const auto next = at + cv::Point(i % 3 - 1, i / 3 - 1);
        if (!cv::Rect({}, grid).contains(next) || open(next) == 0) continue;
        const auto other = cell_at(next);
        const float cap = std::min(cell.cap_px, other.cap_px);
        if (std::abs(other.middle.y - cell.middle.y) > 1 + 0.15F * cap) continue;
        if (std::abs(other.cap_px - cell.cap_px) > 0.2F * cap) continue;
        open(next) = 0;
        pending.push_back(next);
      }
    }
  }
  return groups;
}

/// Least squares. A short stretch says little of its slope, so it leans to `usual_slope` and to an even height.
Band fitted(const std::vector<Cell>& cells, float usual_slope) {
  Cell mean;
  float weight = 0;
  for (const auto& cell : cells) {
    mean.middle += cell.middle * cell.score;
    mean.cap_px += cell.cap_px * cell.score;
    mean.score += cell.score * cell.score;
    weight += cell.score;
  }
  mean = {mean.middle / weight, mean.cap_px / weight, mean.score / weight};
  float spread = 0;
  float rise = 0;
  float growth = 0;
  for (const auto& cell : cells) {
    const auto offset = cell.middle - mean.middle;
    spread += cell.score * offset.x * offset.x;
    rise += cell.score * offset.x * offset.y;
    growth += cell.score * offset.x * (cell.cap_px - mean.cap_px);
  }
  const float prior = weight * mean.cap_px * mean.cap_px;
  const float slope = (rise + 0.3F * prior * usual_slope) / (spread + 0.3F * prior);
  growth /= spread + 8 * prior;
  const auto [first, last] = std::ranges::minmax(cells, {}, [](const Cell& cell) { return cell.middle.x; });
  const float before = first.middle.x - 1 - mean.middle.x;
  const float after = last.middle.x + 1 - mean.middle.x;
  const auto cap_at = [&](float x) { return std::max(mean.cap_px / 2, mean.cap_px + growth * x); };
  return {mean.middle + cv::Point2f(1, slope) * before, mean.middle + cv::Point2f(1, slope) * after, cap_at(before),
          cap_at(after), mean.score};
}

bool overlap(const Band& band, const Band& large) {
  return band.right.x > large.left.x && band.left.x < large.right.x &&
         std::abs(large.y_at(band.centre().x) - band.centre().y) < 0.55F * std::max(large.cap_px(), band.cap_px());
}

}  // namespace

std::vector<Band> LineFinder::find_at(const cv::Mat& picture, double scale) {
  constexpr int size_step_px = 16;
  const cv::Size size(std::max(1, cvRound(picture.cols * scale)), std::max(1, cvRound(picture.rows * scale)));
  cv::Mat input = finder_input(resized(picture, size));
  cv::copyMakeBorder(input, input, 0, -size.height & (size_step_px - 1), 0, -size.width & (size_step_px - 1),
                     cv::BORDER_CONSTANT);
  auto groups = stretches(network_.run(input), input.size() / cell_px);
  std::erase_if(groups, [](const auto& cells) { return cells.size() < 2; });
  std::vector<Band> bands(groups.size());
  std::ranges::transform(groups, bands.begin(), [](const auto& cells) { return fitted(cells, 0); });
  const float slope = typical(bands, &Band::slope);
  const cv::Point2f back(1.F * picture.cols / size.width, 1.F * picture.rows / size.height);
  std::ranges::transform(groups, bands.begin(), [&](const auto& cells) {
    const auto band = fitted(cells, slope);
    return Band{{band.left.x * back.x, band.left.y * back.y},
                {band.right.x * back.x, band.right.y * back.y},
                band.left_cap_px * back.y,
                band.right_cap_px * back.y,
                band.score};
  });
  std::erase_if(bands, [](const Band& band) { return band.score < 0.6F && band.length() < 1.5F * band.cap_px(); });
  return bands;
}

std::vector<Band> LineFinder::find(const cv::Mat& picture, double pixels) {
  constexpr double smallest_cap_px = 9;
  constexpr double enlargement = 1.7;
  constexpr double reduction = 0.42;
  const double scale = std::sqrt(pixels / picture.total());
  auto bands = find_at(picture, scale);
  if (scale * typical(bands, &Band::cap_px) < smallest_cap_px) bands = find_at(picture, scale * enlargement);
  // Large text is seen better from further away.
  for (const auto& large : find_at(picture, scale * reduction)) {
    if (large.cap_px() * scale * reduction < smallest_cap_px) continue;
    const auto within = [&](const Band& band) { return overlap(band, large); };
    float rivals = 0;
    for (const auto& band : bands) rivals += within(band) ? band.score * band.length() : 0;
    const float handicap = large.cap_px() * scale > 32 ? 1.2F : 0.9F;
    if (handicap * large.score * large.length() <= rivals) continue;
    std::erase_if(bands, within);
    bands.push_back(large);
  }
  return bands;
}

}  // namespace vision
