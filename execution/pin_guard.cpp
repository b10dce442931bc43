#include "execution/pin_guard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vision/expectation.hpp"

namespace execution {

using Pin = language::Press::Pin;

std::optional<std::string> PinGuard::refusal(const language::Terminal& terminal, const language::Press& press) const {
  if (press.pin == Pin::none || !terminal.card->tries) return std::nullopt;
  const auto& card = *terminal.card;
  const int left = *card.tries - (unconfirmed() ? attempts_before_ : attempts_);
  if (left > (press.pin == Pin::wrong ? 1 : 0)) return std::nullopt;
  if (left == 1) {
    return fmt::format(
        "the card '{}' is down to its last try, which is kept for the right PIN; add a case that enters it", card.name);
  }
  return fmt::format(
      "the card '{0}' may be down to its last try, and its PIN was not seen to work; check the card and its PIN, then "
      "run 'orchestrator cards --reset {0}'",
      card.name);
}

void PinGuard::will_press(const language::Terminal& terminal, const language::Press& press) {
  const auto& confirm_key = terminal.model->pin_confirm_key;
  if (press.pin != Pin::none) {
    if (!unconfirmed()) attempts_before_ = attempts_;
    attempts_ = attempts_before_ + 1;
    // If the rig file's PIN fails here too, it may simply be wrong, and must not get the last try as well.
    if (press.pin == Pin::right && !ever_proven_ && terminal.card->tries == attempts_ + 1) ++attempts_;
    typed_ = press.pin;
    confirmed_ = confirm_key.empty();
  }
  const auto confirms = [&](const language::Key* key) { return key->name == confirm_key; };
  confirmed_ = confirmed_ || std::any_of(press.keys.begin(), press.keys.end(), confirms);
}

void PinGuard::will_touch(const language::Terminal& terminal, const language::Touch& touch) {
  const auto& locators = touch.look.inquiry.locators;
  const auto is_another_key = [&](const language::Key& key) {
    const auto* label = terminal.label_of(key);
    return key.name != terminal.model->pin_confirm_key && label != nullptr && label->text && locators.size() == 1 &&
           label->text == locators[0].text;
  };
  confirmed_ = confirmed_ || std::ranges::none_of(terminal.model->touch->keys, is_another_key);
}

void PinGuard::saw(const language::Terminal& terminal, const vision::Reading& reading, bool as_expected) {
  if (!awaits_proof()) return;
  const auto proofs = terminal.screen_texts(terminal.model->pin_accepted);
  const auto shown = [&](const std::string& text) {
    return vision::find(reading, {vision::Expectation::Kind::text, text}).presence ==
           vision::Finding::Presence::present;
  };
  if (proofs.empty() ? !as_expected : std::none_of(proofs.begin(), proofs.end(), shown)) return;
  attempts_ = 0;
  typed_ = Pin::none;
  ever_proven_ = true;
}

void PinGuard::case_passed() {
  if (unconfirmed()) attempts_ = attempts_before_;
  typed_ = Pin::none;
}

}  // namespace execution
