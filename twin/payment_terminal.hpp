#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "common/time.hpp"
#include "twin/display.hpp"
#include "twin/random.hpp"

namespace twin {

using common::Seconds;

/// When the digits of an on-screen PIN pad change places.
enum class Shuffle { never, each_pin, each_key };

struct ApplicationSettings {
  Language language = Language::english;
  std::string pin = "1234";
  std::string card_number;  // If given, it shows under `Enter PIN` and `Approved`.
  Seconds boot_time = 8;
  Seconds authorization_drift_per_hour = 0;
  Shuffle shuffle = Shuffle::never;
  std::set<std::string> disabled;  // On-screen buttons.
};

/// A terminal with its payment application and its card. Inputs must come in order of time.
class PaymentTerminal {
 public:
  struct Tally {
    int64_t charges = 0;
    int64_t prompt_timeouts = 0;
    int64_t blocked_cards = 0;
  };

  /// It starts powered and ready.
  PaymentTerminal(ApplicationSettings settings, Random random);

  void advance_to(Seconds now);
  /// `key` may also name a widget of a touch screen.
  void press(std::string_view key, Seconds now);
  void set_card(bool inserted, Seconds now);
  void set_power(bool on, Seconds now);
  /// It ignores everything until its power is cycled, with the screen either frozen or dark.
  void crash(bool goes_dark, Seconds now);
  /// Greys an on-screen button for good.
  void disable(const std::string& button, Seconds now);

  const Screen& screen() const { return shown_; }
  const TouchPage& page() const { return shown_page_; }
  bool has_card() const { return card_in_; }
  const Tally& tally() const { return tally_; }

  // For its service port.
  void log_to(std::function<void(const std::string&)> log) { log_ = std::move(log); }
  bool alive() const { return stage_ != Stage::off && stage_ != Stage::crashed; }
  /// Like `state=approved cents=2000`, whatever the display's language.
  std::string status() const;
  Seconds next_change() const { return timer_; }

 private:
  /// Those from `ready` on have a message each, in this order.
  enum class Stage {
    off,
    crashed,
    ready,
    amount,
    insert_card,
    please_wait,
    enter_pin,
    authorizing,
    approved,
    declined,
    pin_failed,
    card_blocked,
    remove_card,
    cancelled,
    timed_out,
    starting,
  };

  bool at_prompt() const;
  bool wants_card_back() const;
  void enter(Stage stage, Seconds shown_at);
  Seconds duration_of(Stage stage, Seconds now);
  void on_timer(Seconds now);
  Stage check_pin();
  std::string message(Stage stage) const;
  Screen compose() const;
  TouchPage compose_page() const;
  void choose_tip(std::string_view choice, Seconds shown_at);
  void shuffle_pad();

  ApplicationSettings settings_;
  Random random_;
  Stage stage_ = Stage::ready;
  Seconds timer_ = common::never;
  int64_t cents_ = 0;  // With the tip.
  int64_t tip_cents_ = 0;
  bool choosing_tip_ = false;
  std::string pin_pad_ = TouchPage().digits;
  std::string typed_pin_;
  int wrong_pins_ = 0;
  bool card_in_ = false;
  Tally tally_;
  std::function<void(const std::string&)> log_;

  struct Redraw {
    Seconds time;
    Screen screen;
    TouchPage page;
  };
  std::deque<Redraw> redraws_;  // The display lags behind the keys.
  Screen shown_;
  TouchPage shown_page_;
};

}  // namespace twin
