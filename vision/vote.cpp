#include "vision/vote.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "common/text.hpp"

namespace vision {
namespace {

/// A line without spacing and case.
struct Spelling {
  std::u32string points;
  std::vector<float> certainty;

  explicit Spelling(const TextLine& line) {
    const auto text = common::decode_utf8(line.text);
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == U' ') continue;
      points += static_cast<char32_t>(utf8proc_tolower(text[i]));
      certainty.push_back(line.certainty[i]);
    }
  }
};

/// For each of our characters, the other view's certainty of it: from their first difference to their last, that is
/// a part of what it does not give to its own, and a small part unless we are sure.
std::vector<float> support(const Spelling& ours, const Spelling& other) {
  if (ours.points == other.points) return other.certainty;
  const size_t size = ours.points.size();
  const size_t shared = std::min(size, other.points.size());
  size_t head = 0;
  size_t tail = 0;
  while (head < shared && ours.points[head] == other.points[head]) ++head;
  while (head + tail < shared && ours.points.rbegin()[tail] == other.points.rbegin()[tail]) ++tail;
  if (head + tail == shared) {  // One has more in between, which puts both neighbours in doubt.
    head -= head > 0 ? 1 : 0;
    tail -= tail > 0 ? 1 : 0;
  }
  const auto firmness = std::reduce(other.certainty.begin() + head, other.certainty.end() - tail, 1.F,
                                    [](float a, float b) { return std::min(a, b); });
  std::vector<float> certainty = ours.certainty;
  for (auto& own : certainty) own = 0.8F * (1 - firmness) * own * own * own;
  std::copy_n(other.certainty.begin(), head, certainty.begin());
  std::copy_n(other.certainty.rbegin(), tail, certainty.rbegin());
  return certainty;
}

}  // namespace

TextLine vote(const std::vector<TextLine>& views) {
  const std::vector<Spelling> spellings(views.begin(), views.end());
  const auto backing = [&](const TextLine& view) {
    const auto& points = spellings[&view - views.data()].points;
    double sum = view.confidence / 100;  // Among equal spellings, the surest decides case and spacing.
    for (size_t i = 0; i < views.size(); ++i) sum += spellings[i].points == points ? views[i].confidence : 0;
    return sum;
  };
  auto winner = *std::ranges::max_element(views, {}, backing);
  const Spelling spelling(winner);
  if (spelling.points.empty()) return winner;
  std::vector<float> mean(spelling.points.size());
  for (const auto& other : spellings) {
    std::ranges::transform(mean, support(spelling, other), mean.begin(),
                           [&](float sum, float certainty) { return sum + certainty / views.size(); });
  }
  const auto text = common::decode_utf8(winner.text);
  for (size_t i = 0, visible = 0; i < text.size(); ++i) {
    if (text[i] != U' ') winner.certainty[i] = mean[visible++];
  }
  winner.confidence = std::ranges::min(mean);
  return winner;
}

}  // namespace vision
