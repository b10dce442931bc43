#include "reports/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace reports {
namespace {

/// Mann and Whitney's rank test: how many standard deviations `late` lies above `early`. Ties make it cautious.
double rank_score(std::vector<double> early, const std::vector<double>& late) {
  std::sort(early.begin(), early.end());
  double wins = 0;
  for (const double value : late) {
    const auto [below, above] = std::equal_range(early.begin(), early.end(), value);
    wins += (below - early.begin()) + (above - below) / 2.0;
  }
  const double pairs = early.size() * late.size();
  return (wins - pairs / 2) / std::sqrt(pairs * (early.size() + late.size() + 1) / 12);
}

}  // namespace

std::string without_numbers(std::string_view text) {
  const auto digit_at = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  std::string plain;
  for (size_t i = 0; i < text.size();) {
    if (!digit_at(i)) {
      plain += text[i++];
      continue;
    }
    while (digit_at(i) || (digit_at(i + 1) && (text[i] == '.' || text[i] == ','))) ++i;
    plain += '#';
  }
  return plain;
}

double percentile(std::vector<double> values, double fraction) {
  const auto rank = std::clamp<int64_t>(std::ceil(fraction * values.size()), 1, values.size());
  std::nth_element(values.begin(), values.begin() + rank - 1, values.end());
  return values[rank - 1];
}

void ResponseSample::add(Response response) {
  if (!std::isfinite(response.time) || !std::isfinite(response.seconds)) return;
  ++count_;
  longest_ = std::max<double>(longest_, response.seconds);
  if (kept_.size() < capacity) {
    kept_.push_back(response);
  } else if (const size_t place = random_() % count_; place < capacity) {
    kept_[place] = response;
  }
}

std::vector<Response> ResponseSample::in_time_order() const {
  auto ordered = kept_;
  std::stable_sort(ordered.begin(), ordered.end(), [](Response a, Response b) { return a.time < b.time; });
  return ordered;
}

std::vector<double> seconds_of(const std::vector<Response>& responses, size_t first, size_t end) {
  std::vector<double> seconds;
  for (size_t i = first; i < end; ++i) seconds.push_back(responses[i].seconds);
  return seconds;
}

std::optional<Drift> find_drift(const std::vector<Response>& responses) {
  constexpr double least_score = 4;  // Noise passes it once in 16,000 series, and a report may hold hundreds.
  constexpr double least_share = 0.1;
  constexpr common::Seconds least_change = 0.05;
  const auto quarter = responses.size() / 4;
  if (quarter == 0) return std::nullopt;
  const auto early = seconds_of(responses, 0, quarter);
  const auto late = seconds_of(responses, responses.size() - quarter, responses.size());
  const Drift drift{percentile(early, 0.5), percentile(late, 0.5)};
  const double change = drift.late - drift.early;
  if (std::abs(change) < std::max(least_change, least_share * drift.early)) return std::nullopt;
  if (std::copysign(1.0, change) * rank_score(early, late) < least_score) return std::nullopt;
  return drift;
}

}  // namespace reports
