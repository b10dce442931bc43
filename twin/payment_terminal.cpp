#include "twin/payment_terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace twin {
namespace {

constexpr Seconds key_response = 0.3;
constexpr Seconds prompt_patience = 30;
constexpr Seconds card_return = 1;
constexpr int pin_tries = 3;
constexpr size_t longest_pin = 12;
constexpr int64_t largest_cents = 99'999'999;

constexpr std::array<std::array<const char*, 3>, 14> stage_messages{{
    {"Terminal ready", "Pääte valmis", "Terminalen är klar"},
    {"Amount", "Summa", "Belopp"},
    {"Insert card", "Syötä kortti", "Sätt i kortet"},
    {"Please wait", "Odota hetki", "Var god vänta"},
    {"Enter PIN", "Anna PIN", "Ange PIN"},
    {"Authorizing", "Varmennetaan", "Kontrollerar"},
    {"Approved", "Hyväksytty", "Godkänt"},
    {"Not approved", "Ei hyväksytty", "Ej godkänt"},
    {"PIN failed", "Väärä PIN", "Fel PIN"},
    {"Card blocked", "Kortti lukittu", "Kortet är spärrat"},
    {"Remove card", "Poista kortti", "Ta ut kortet"},
    {"Cancelled", "Keskeytetty", "Avbrutet"},
    {"Timed out", "Aika loppui", "Tiden har gått ut"},
    {"Starting", "Käynnistyy", "Startar"},
}};

}  // namespace

PaymentTerminal::PaymentTerminal(ApplicationSettings settings, Random random)
    : settings_(std::move(settings)), random_(random), shown_(compose()), shown_page_(compose_page()) {}

bool PaymentTerminal::at_prompt() const {
  return stage_ == Stage::amount || stage_ == Stage::insert_card || stage_ == Stage::enter_pin;
}

bool PaymentTerminal::wants_card_back() const {
  return stage_ >= Stage::approved && stage_ <= Stage::remove_card;
}

void PaymentTerminal::advance_to(Seconds now) {
  while (timer_ <= now) on_timer(timer_);
  for (; !redraws_.empty() && redraws_.front().time <= now; redraws_.pop_front()) {
    shown_ = redraws_.front().screen;
    shown_page_ = redraws_.front().page;
  }
}

void PaymentTerminal::press(std::string_view key, Seconds now) {
  advance_to(now);
  const Seconds shown_at = now + key_response;
  const bool digit = key.size() == 1 && key[0] >= '0' && key[0] <= '9';
  if (stage_ == Stage::ready && digit) {
    cents_ = key[0] - '0';
    tip_cents_ = 0;
    enter(Stage::amount, shown_at);
  } else if (at_prompt() && key == "red") {
    enter(Stage::cancelled, shown_at);
  } else if (stage_ == Stage::amount && (choosing_tip_ || key == "add-tip")) {
    choose_tip(key, shown_at);
  } else if (stage_ == Stage::amount && (digit || key == "yellow")) {
    cents_ -= std::exchange(tip_cents_, 0);
    const int64_t edited = digit ? cents_ * 10 + (key[0] - '0') : cents_ / 10;
    if (edited <= largest_cents) cents_ = edited;
    enter(Stage::amount, shown_at);
  } else if (stage_ == Stage::amount && key == "green") {
    typed_pin_.clear();
    enter(card_in_ ? Stage::please_wait : Stage::insert_card, shown_at);
  } else if (stage_ == Stage::enter_pin && digit) {
    if (typed_pin_.size() < longest_pin) typed_pin_ += key;
    enter(Stage::enter_pin, shown_at);
  } else if (stage_ == Stage::enter_pin && key == "green") {
    enter(check_pin(), shown_at);
  }
}

void PaymentTerminal::choose_tip(std::string_view choice, Seconds shown_at) {
  constexpr int64_t round_cents = 500;
  const int64_t price = cents_ - tip_cents_;
  const std::map<std::string_view, int64_t> tips{
      {"add-tip", tip_cents_},      {"no-tip", 0},
      {"tip-10", price * 10 / 100}, {"tip-15", price * 15 / 100},
      {"tip-20", price * 20 / 100}, {"round-up", round_cents - price % round_cents}};
  if (!tips.contains(choice)) return;
  tip_cents_ = tips.at(choice);
  cents_ = price + tip_cents_;
  choosing_tip_ = choice == "add-tip";
  enter(Stage::amount, shown_at);
}

void PaymentTerminal::shuffle_pad() {
  for (size_t count = pin_pad_.size(); count > 1; --count)
    std::swap(pin_pad_[count - 1], pin_pad_[random_.below(count)]);
}

void PaymentTerminal::disable(const std::string& button, Seconds now) {
  advance_to(now);
  settings_.disabled.insert(button);
  if (!alive()) return;
  shown_page_.disabled.insert(button);
  for (Redraw& redraw : redraws_) redraw.page.disabled.insert(button);
}

PaymentTerminal::Stage PaymentTerminal::check_pin() {
  if (wrong_pins_ >= pin_tries) return Stage::card_blocked;
  if (typed_pin_ == settings_.pin) {
    wrong_pins_ = 0;
    return Stage::authorizing;
  }
  if (++wrong_pins_ < pin_tries) return Stage::pin_failed;
  ++tally_.blocked_cards;
  return Stage::card_blocked;
}

void PaymentTerminal::set_card(bool inserted, Seconds now) {
  advance_to(now);
  if (std::exchange(card_in_, inserted) == inserted) return;
  if (stage_ == Stage::insert_card && inserted) enter(Stage::please_wait, now);
  if (wants_card_back() && !inserted) timer_ = std::min(timer_, now + card_return);
}

void PaymentTerminal::set_power(bool on, Seconds now) {
  advance_to(now);
  if (on == (stage_ != Stage::off)) return;
  redraws_.clear();
  enter(on ? Stage::starting : Stage::off, now);
  advance_to(now);
}

void PaymentTerminal::crash(bool goes_dark, Seconds now) {
  advance_to(now);
  if (stage_ == Stage::off) return;
  stage_ = Stage::crashed;
  timer_ = common::never;
  redraws_.clear();
  if (goes_dark) shown_.clear();
}

void PaymentTerminal::enter(Stage stage, Seconds shown_at) {
  const Shuffle needed = stage_ == Stage::enter_pin ? Shuffle::each_key : Shuffle::each_pin;
  if (stage == Stage::enter_pin && settings_.shuffle >= needed) shuffle_pad();
  choosing_tip_ = choosing_tip_ && stage == Stage::amount;
  if (std::exchange(stage_, stage) != stage && log_ && alive()) log_(status());
  timer_ = shown_at + duration_of(stage, shown_at);
  redraws_.push_back({shown_at, compose(), compose_page()});
}

Seconds PaymentTerminal::duration_of(Stage stage, Seconds now) {
  if (at_prompt()) return prompt_patience;
  if (wants_card_back() && !card_in_) return card_return;
  switch (stage) {
    case Stage::please_wait:
      return 2;
    case Stage::authorizing:
      return random_.between(3, 7) + settings_.authorization_drift_per_hour * now / 3600;
    case Stage::cancelled:
    case Stage::timed_out:
      return 3;
    case Stage::starting:
      return settings_.boot_time;
    default:
      return common::never;
  }
}

void PaymentTerminal::on_timer(Seconds now) {
  if (at_prompt()) {
    ++tally_.prompt_timeouts;
    enter(Stage::timed_out, now);
  } else if (stage_ == Stage::please_wait) {
    enter(Stage::enter_pin, now);
  } else if (stage_ == Stage::authorizing) {
    const bool approved = cents_ % 100 != 51;
    if (approved) ++tally_.charges;
    enter(approved ? Stage::approved : Stage::declined, now);
  } else {
    enter(card_in_ && !wants_card_back() ? Stage::remove_card : Stage::ready, now);
  }
}

std::string PaymentTerminal::status() const {
  static constexpr std::array names{
      "off",      "crashed",  "ready",      "amount",       "insert_card", "please_wait", "enter_pin", "authorizing",
      "approved", "declined", "pin_failed", "card_blocked", "remove_card", "cancelled",   "timed_out", "starting"};
  const bool paying = stage_ > Stage::amount && stage_ < Stage::starting;
  const bool names_card = stage_ == Stage::approved && !settings_.card_number.empty();
  return fmt::format("state={}{}{}", names.at(static_cast<size_t>(stage_)),
                     paying ? fmt::format(" cents={}", cents_) : "",
                     names_card ? " card=" + settings_.card_number : "");
}

std::string PaymentTerminal::message(Stage stage) const {
  const size_t row = static_cast<size_t>(stage) - static_cast<size_t>(Stage::ready);
  return in_language(settings_.language, stage_messages.at(row));
}

Screen PaymentTerminal::compose() const {
  if (stage_ == Stage::off) return {};
  Screen lines{message(stage_)};
  const auto euros = [](int64_t cents) { return fmt::format("{},{:02} €", cents / 100, cents % 100); };
  if (stage_ == Stage::amount) lines.push_back(euros(cents_));
  if (stage_ == Stage::amount && tip_cents_ > 0) {
    lines.push_back(in_language(settings_.language, {"Tip ", "Tippi ", "Dricks "}) + euros(tip_cents_));
  }
  if (stage_ == Stage::enter_pin && !typed_pin_.empty()) lines.emplace_back(typed_pin_.size(), '*');
  if (wants_card_back() && stage_ != Stage::remove_card) lines.push_back(message(Stage::remove_card));
  const bool names_card = stage_ == Stage::enter_pin || stage_ == Stage::approved;
  if (names_card && !settings_.card_number.empty()) lines.push_back(settings_.card_number);
  return lines;
}

TouchPage PaymentTerminal::compose_page() const {
  using Kind = TouchPage::Kind;
  TouchPage page{.language = settings_.language, .disabled = settings_.disabled};
  if (stage_ == Stage::ready || stage_ == Stage::enter_pin) page.kind = Kind::keypad;
  if (stage_ == Stage::enter_pin) page.digits = pin_pad_;
  if (stage_ == Stage::amount) page.kind = choosing_tip_ ? Kind::tip_dialog : Kind::amount;
  if (stage_ == Stage::insert_card) page.kind = Kind::cancellable;
  if (stage_ == Stage::approved) page.kind = Kind::success;
  if (stage_ >= Stage::declined && stage_ <= Stage::card_blocked) page.kind = Kind::failure;
  return page;
}

}  // namespace twin
