#include "dashboard/check_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dashboard/portable_crop.hpp"
#include "dashboard/screen_privacy.hpp"
#include "execution/screen_judge.hpp"

namespace dashboard {
namespace {

using language::Look;

constexpr size_t most_checks_a_screen = 4;
constexpr common::Seconds timeout_margin = 5;

bool holds(const Look& look, const vision::Reading& reading) {
  return execution::judge(look, reading).outcome == execution::Judgement::Outcome::met;
}

// Words must fill their line, or `Approved` would pass on `Not approved`. A number is exact wherever it stands.
std::optional<WrittenStep> text_check(const std::string& text, Look::Goal goal, const vision::Reading& before,
                                      const vision::Reading& now) {
  const bool present = goal == Look::Goal::present;
  const bool whole_line = present && text.find_first_of("0123456789") == std::string::npos;
  const Look look{.goal = goal, .match = whole_line ? Look::Match::line : Look::Match::text, .pattern = text};
  if (!holds(look, now) || holds(look, before)) return std::nullopt;
  return WrittenStep{present ? "see" : "not_see",
                     commissioning::map_of({{whole_line ? "line" : "text", literal(text)}})};
}

std::vector<WrittenStep> line_checks(const vision::Reading& before, const vision::Reading& now,
                                     const language::Masker& secrets) {
  std::vector<WrittenStep> checks;
  for (const auto& [source, goal] : {std::pair{&now, Look::Goal::present}, {&before, Look::Goal::absent}}) {
    if (!checks.empty()) break;  // What came says more than what it replaced.
    for (const auto& line : source->lines) {
      if (!fit_to_keep(line.text, secrets)) continue;
      if (auto check = text_check(line.text, goal, before, now)) checks.push_back(std::move(*check));
    }
  }
  return checks;
}

std::optional<WrittenStep> element_check(const screens::Change& change, const vision::Reading& before,
                                         const SeenScreen& now, const language::Masker& secrets) {
  const auto& element = change.element;
  const bool gone = change.kind == screens::Change::Kind::disappears;
  if (!fit_to_keep(element.text(), secrets)) return std::nullopt;
  if (!gone && element.kind == screens::Class::text) {
    if (auto check = text_check(element.text(), Look::Goal::present, before, now.reading)) return check;
  }
  const bool is_key = element.kind == screens::Class::button && element.text().size() == 1;
  if (!change.locator || is_key || (gone && change.locator->image) ||
      !fit_to_keep(*change.locator, element.box, now.parsed.value(), secrets)) {
    return std::nullopt;
  }
  WrittenStep check{gone ? "wait_disappears" : "wait_appears"};
  check.value = check.describe(without_ground(*change.locator, now.parsed.value()));
  return check;
}

}  // namespace

std::vector<WrittenStep> CheckFinder::advance(const SeenScreen& seen, const language::Masker& secrets) {
  const auto before = std::exchange(last_, seen.reading);
  const auto changes = seen.parsed ? tracker_.advance(*seen.parsed) : std::vector<screens::Change>();
  if (!before) return {};
  auto checks = seen.parsed ? std::vector<WrittenStep>() : line_checks(*before, seen.reading, secrets);
  for (const auto& change : changes) {
    // Of a screen that has been replaced, everything is gone.
    const bool one_is_gone = std::ranges::count(checks, "wait_disappears", &WrittenStep::name) > 0;
    if (one_is_gone && change.kind == screens::Change::Kind::disappears) continue;
    if (auto check = element_check(change, *before, seen, secrets)) checks.push_back(std::move(*check));
  }
  checks.resize(std::min(checks.size(), most_checks_a_screen));
  const auto timeout = std::ceil(seen.since_input + timeout_margin);
  for (auto& check : checks) {
    if (timeout > Look().timeout)
      commissioning::entry_of(check.value, "timeout") = Node::scalar(fmt::format("{}s", timeout));
  }
  return checks;
}

}  // namespace dashboard
