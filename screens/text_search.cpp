#include "screens/text_search.hpp"

#include <algorithm>
#include <optional>

#include "vision/expectation.hpp"
#include "vision/screen_reader.hpp"

namespace screens {
namespace {

using Lines = std::vector<vision::TextLine>;
using Presence = vision::Finding::Presence;
using TextKind = vision::Expectation::Kind;

std::optional<Candidate> candidate_in(const Lines& lines, const std::string& wanted) {
  const auto presence = vision::find_for_absence({lines}, {TextKind::text, wanted}).presence;
  if (presence == Presence::absent) return std::nullopt;
  vision::Reading undoubted;
  vision::TextLine joined{.confidence = 1};
  for (const auto& line : lines) {
    undoubted.lines.push_back({line.text, 1});
    joined.text += line.text + ' ';
  }
  const bool reads_so = vision::find(undoubted, {TextKind::text, wanted}).presence == Presence::present;
  undoubted.lines.push_back(joined);
  return Candidate{.support = presence == Presence::present ? Support::sure
                              : reads_so                    ? Support::likely
                                                            : Support::possible,
                   .whole = vision::find(undoubted, {TextKind::line, wanted}).presence == Presence::present};
}

/// Adds the shortest runs of neighbouring texts that spell what is wanted: a wrapped line, or a name and its amount.
void add_runs(const Screen& screen, const std::vector<int>& texts, const std::string& wanted,
              std::vector<Candidate>& candidates) {
  constexpr size_t longest_run = 6;
  const auto spelled = [](const Candidate& candidate) { return candidate.support != Support::possible; };
  for (size_t length = 2; length <= longest_run && std::ranges::none_of(candidates, spelled); ++length) {
    for (size_t first = 0; first + length <= texts.size(); ++first) {
      Lines lines;
      cv::Rect box;
      for (size_t i = first; i < first + length; ++i) {
        const auto& element = screen.elements[texts[i]];
        lines.insert(lines.end(), element.lines.begin(), element.lines.end());
        box |= element.box;
      }
      if (const auto run = candidate_in(lines, wanted))
        candidates.push_back({texts[first], box, run->support, run->whole});
    }
  }
}

}  // namespace

std::vector<Candidate> text_candidates(const Screen& screen, const std::string& wanted, bool covered) {
  std::vector<Candidate> candidates;
  std::vector<int> free_texts;
  for (int i = 0; i < std::ssize(screen.elements); ++i) {
    const auto& element = screen.elements[i];
    const bool is_label =
        element.kind == Class::text && element.parent >= 0 && is_control(screen.elements[element.parent].kind);
    if (element.lines.empty() || element.covered != covered || is_label) continue;
    if (element.kind != Class::button) free_texts.push_back(i);
    if (const auto own = candidate_in(element.lines, wanted))
      candidates.push_back({i, element.box, own->support, own->whole});
  }
  add_runs(screen, free_texts, wanted, candidates);
  return candidates;
}

std::string text_problem(const Screen& screen) {
  Lines lines;
  for (const auto& element : screen.elements) {
    if (element.kind == Class::text && !element.covered)
      lines.insert(lines.end(), element.lines.begin(), element.lines.end());
  }
  return vision::screen_problem(lines);
}

}  // namespace screens
