#include "execution/pin_guard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vision/expectation.hpp"

namespace execution {

using Pin = language::Press::Pin;

std::optional<std::string> PinGuard::refusal(const language::Press& press) const {
  if (press.pin == Pin::none || !terminal_->card->tries) return std::nullopt;
  const auto& card = *terminal_->card;
  const bool counted_already = typed_ != Pin::none && !confirmed_;
  const int left = *card.tries - attempts_ + (counted_already ? 1 : 0);
  if (left > (press.pin == Pin::wrong ? 1 : 0)) return std::nullopt;
  const auto reason = fmt::format("the card '{}' has had {} wrong or unproven PINs of the {} that block it", card.name,
                                  attempts_, *card.tries);
  if (left == 1) return reason + ", so its last try is kept for the right PIN; add a case that enters it";
  return reason + "; check the card, then run 'orchestrator cards --reset " + card.name + "'";
}

void PinGuard::will_press(const language::Press& press) {
  if (press.pin != Pin::none) {
    if (typed_ == Pin::none || confirmed_) ++attempts_;
    typed_ = press.pin;
    confirmed_ = terminal_->model->pin_confirm_key.empty();
  }
  const auto confirms = [&](const language::Key* key) { return key->name == terminal_->model->pin_confirm_key; };
  confirmed_ = confirmed_ || std::any_of(press.keys.begin(), press.keys.end(), confirms);
}

void PinGuard::saw(const vision::Reading& reading, bool as_expected) {
  if (typed_ != Pin::right || !confirmed_) return;
  const auto proofs = terminal_->screen_texts(terminal_->model->pin_accepted);
  const auto shown = [&](const std::string& text) {
    return vision::find(reading, {vision::Expectation::Kind::text, text}).presence ==
           vision::Finding::Presence::present;
  };
  if (proofs.empty() ? !as_expected : std::none_of(proofs.begin(), proofs.end(), shown)) return;
  attempts_ = 0;
  typed_ = Pin::none;
}

void PinGuard::case_passed() {
  if (typed_ != Pin::none && !confirmed_) --attempts_;
  typed_ = Pin::none;
}

}  // namespace execution
