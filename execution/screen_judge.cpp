#include "execution/screen_judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "screens/inspector.hpp"
#include "vision/evidence.hpp"

namespace execution {
namespace {

using Presence = vision::Finding::Presence;

vision::Expectation expectation_of(const language::Look& look) {
  using Kind = vision::Expectation::Kind;
  using Match = language::Look::Match;
  return {look.match == Match::text ? Kind::text : look.match == Match::line ? Kind::line : Kind::regex, look.pattern};
}

std::string joined_lines(const vision::Reading& reading, std::string_view separator) {
  std::vector<std::string> lines(reading.lines.size());
  std::transform(reading.lines.begin(), reading.lines.end(), lines.begin(), [](auto& line) { return line.text; });
  return common::join(lines, separator);
}

Judgement::Outcome judge_located(const language::Look& look, const vision::Reading& reading) {
  using enum Judgement::Outcome;
  using Found = vision::Located::Outcome;
  const auto any = [&](Found outcome) {
    return std::ranges::count(reading.located, outcome, &vision::Located::outcome) > 0;
  };
  if (reading.located.empty() || any(Found::unreadable)) return doubtful;
  if (look.goal == language::Look::Goal::absent)
    return !any(Found::absent) ? not_met : reading.problem.empty() ? met : doubtful;
  if (any(Found::absent)) return not_met;
  if (!look.to_touch) return met;
  if (any(Found::ambiguous)) return ambiguous;
  return std::ranges::any_of(reading.located, [](auto& found) { return found.places.at(0).disabled; }) ? not_met : met;
}

}  // namespace

Judgement judge(const language::Look& look, const vision::Reading& reading) {
  bool may_be_forbidden = false;
  for (const auto& text : look.fail_on) {
    const auto presence = vision::find(reading, {vision::Expectation::Kind::text, text}).presence;
    if (presence == Presence::present) return {.outcome = Judgement::Outcome::forbidden, .forbidden_text = text};
    may_be_forbidden = may_be_forbidden || presence == Presence::doubtful;
  }
  if (look.match == language::Look::Match::locator) {
    const auto outcome = judge_located(look, reading);
    return {outcome == Judgement::Outcome::met && may_be_forbidden ? Judgement::Outcome::doubtful : outcome};
  }
  const bool wants_absence = look.goal == language::Look::Goal::absent;
  auto finding = (wants_absence ? vision::find_for_absence : vision::find)(reading, expectation_of(look));
  if (finding.presence == Presence::doubtful) return {};
  if ((finding.presence == Presence::present) == wants_absence) return {Judgement::Outcome::not_met};
  if (may_be_forbidden) return {};
  return {Judgement::Outcome::met, std::move(finding.groups)};
}

std::string describe_expectation(const language::Look& look) {
  using Match = language::Look::Match;
  const auto* gone = look.goal == language::Look::Goal::absent ? " to be gone" : "";
  if (look.match == Match::locator)
    return (look.secret && !look.inquiry.digits ? "a secret's keys" : screens::describe(look.inquiry)) + gone;
  const auto* kind = look.match == Match::text ? "" : look.match == Match::line ? "the line " : "a match of ";
  return fmt::format("{}'{}'{}", kind, look.pattern, gone);
}

std::string describe_screen(const vision::Reading& reading) {
  if (!reading.problem.empty()) return "the screen is unreadable: " + reading.problem;
  return fmt::format("the screen shows '{}'", joined_lines(reading, " / "));
}

std::string describe_located(const language::Look& look, const vision::Reading& reading) {
  std::string told;
  for (const auto& located : reading.located) {
    const bool greyed = located.outcome == vision::Located::Outcome::found && located.places.at(0).disabled;
    if (greyed && !look.secret) told += "; it is there, but greyed out";
    if (!located.evidence.empty() && located.evidence != reading.problem && !look.secret)
      told += "; " + located.evidence;
  }
  return told;
}

std::string screen_text(const vision::Reading& reading) {
  return joined_lines(reading, "\n");
}

std::vector<vision::Box> secret_lines(const vision::Reading& reading, const language::Masker& secrets) {
  const auto masked = secrets.mask(screen_text(reading));
  std::vector<vision::Box> hidden;
  for (const auto& line : reading.lines) {
    // A line that did not survive masking whole holds a secret, or part of one that runs over several lines.
    const bool survives = ("\n" + masked + "\n").find("\n" + line.text + "\n") != std::string::npos;
    // A card number with a few digits misread is no longer recognised, but is still legible in the picture.
    constexpr int digits_of_a_misread_card_number = 12;
    const auto digits = std::count_if(line.text.begin(), line.text.end(), [](char c) { return c >= '0' && c <= '9'; });
    const bool is_date = line.text.find_first_of(":/") != std::string::npos;
    if (!survives || (digits >= digits_of_a_misread_card_number && !is_date)) hidden.push_back(line.box);
  }
  return hidden;
}

reports::Picture evidence(const cv::Mat& frame, common::Seconds exposed, const vision::Reading& reading,
                          const language::Masker& secrets) {
  return {exposed, secrets.mask(screen_text(reading)), vision::evidence_jpeg(frame, secret_lines(reading, secrets))};
}

}  // namespace execution
