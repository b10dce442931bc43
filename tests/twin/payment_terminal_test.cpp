#include "twin/payment_terminal.hpp"

#include <catch2/catch.hpp>

namespace twin_tests {
namespace {

using twin::Screen;

struct Customer {
  explicit Customer(const twin::ApplicationSettings& settings = {}) : terminal(settings, twin::Random(1, "till")) {}

  const Screen& after(common::Seconds duration) {
    terminal.advance_to(now += duration);
    return terminal.screen();
  }

  /// Digits, and `r`, `y` and `g` for the coloured keys. Gives the screen just after it has responded.
  const Screen& type(const std::string& keys) {
    for (const char key : keys) {
      terminal.press(key == 'r' ? "red" : key == 'y' ? "yellow" : key == 'g' ? "green" : std::string(1, key), now);
      after(0.301);
    }
    return terminal.screen();
  }

  const Screen& pay(const std::string& amount, const std::string& pin) {
    terminal.set_card(false, now);
    after(1.01);
    type(amount + "g");
    terminal.set_card(true, now);
    after(2.01);
    return type(pin + "g");
  }

  common::Seconds time_authorization() {
    const Screen waiting = pay("100", "1234");
    const common::Seconds start = now;
    while (after(0.01) == waiting) {
    }
    return now - start;
  }

  twin::PaymentTerminal terminal;
  common::Seconds now = 0;
};

}  // namespace

TEST_CASE("a purchase goes through its screens on time") {
  Customer customer;
  CHECK(customer.type("gry") == Screen{"Terminal ready"});
  customer.terminal.press("2", customer.now);
  CHECK(customer.after(0.29) == Screen{"Terminal ready"});
  CHECK(customer.after(0.02) == Screen{"Amount", "0,02 €"});
  CHECK(customer.type("0079y") == Screen{"Amount", "20,07 €"});
  CHECK(customer.type("g5") == Screen{"Insert card"});
  customer.terminal.set_card(true, customer.now);
  CHECK(customer.after(1.99) == Screen{"Please wait"});
  CHECK(customer.after(0.02) == Screen{"Enter PIN"});
  CHECK(customer.type("123") == Screen{"Enter PIN", "***"});
  CHECK(customer.type("4gr") == Screen{"Authorizing"});
  CHECK(customer.terminal.tally().charges == 0);
  CHECK(customer.after(600) == Screen{"Approved", "Remove card"});
  customer.terminal.set_card(false, customer.now);
  CHECK(customer.after(0.99) == Screen{"Approved", "Remove card"});
  CHECK(customer.after(0.02) == Screen{"Terminal ready"});
  CHECK(customer.terminal.tally().charges == 1);
}

TEST_CASE("an amount ending in 51 cents is declined") {
  Customer customer;
  customer.pay("1051", "1234");
  CHECK(customer.after(7) == Screen{"Not approved", "Remove card"});
  CHECK(customer.terminal.tally().charges == 0);
}

TEST_CASE("the third wrong PIN in a row blocks the card for good") {
  Customer customer;
  CHECK(customer.pay("1", "1111") == Screen{"PIN failed", "Remove card"});
  CHECK(customer.pay("1", "12345").front() == "PIN failed");
  customer.time_authorization();
  CHECK(customer.pay("1", "").front() == "PIN failed");
  CHECK(customer.pay("1", "1111").front() == "PIN failed");
  CHECK(customer.pay("1", "1111") == Screen{"Card blocked", "Remove card"});
  CHECK(customer.pay("1", "1234").front() == "Card blocked");
  CHECK(customer.terminal.tally().blocked_cards == 1);
}

TEST_CASE("a prompt ends on red or after 30 idle seconds") {
  Customer customer;
  CHECK(customer.type("5r") == Screen{"Cancelled"});
  CHECK(customer.after(2.9) == Screen{"Cancelled"});
  CHECK(customer.after(0.2) == Screen{"Terminal ready"});
  customer.type("5g");
  customer.terminal.set_card(true, customer.now);
  customer.after(25);
  customer.type("1");
  CHECK(customer.after(29.9) == Screen{"Enter PIN", "*"});
  CHECK(customer.after(0.2) == Screen{"Timed out"});
  CHECK(customer.after(3) == Screen{"Remove card"});
  CHECK(customer.terminal.tally().prompt_timeouts == 1);
}

TEST_CASE("authorization takes 3 to 7 s, plus any planted drift") {
  Customer steady;
  Customer drifting({.authorization_drift_per_hour = 0.5});
  drifting.after(10 * 3600);
  std::vector<common::Seconds> times;
  for (int purchase = 0; purchase < 40; ++purchase) {
    times.push_back(steady.time_authorization());
    CHECK(drifting.time_authorization() - times.back() == Approx(5).margin(0.15));
  }
  CHECK(std::ranges::min(times) == Approx(3.3).margin(0.31));
  CHECK(std::ranges::max(times) == Approx(6.7).margin(0.31));
}

TEST_CASE("a power cut loses the purchase, and the terminal boots") {
  Customer customer;
  customer.pay("100", "1234");
  customer.terminal.set_power(false, customer.now);
  CHECK(customer.after(20).empty());
  customer.terminal.set_power(true, customer.now);
  CHECK(customer.type("1") == Screen{"Starting"});
  CHECK(customer.after(8) == Screen{"Remove card"});
  CHECK(customer.terminal.tally().charges == 0);
}

TEST_CASE("the application speaks Finnish and Swedish, and can show the card's number") {
  Customer finn({.language = twin::Language::finnish});
  finn.time_authorization();
  CHECK(finn.after(0) == Screen{"Hyväksytty", "Poista kortti"});
  Customer swede({.language = twin::Language::swedish, .card_number = "4111 1111 1111 1111"});
  swede.time_authorization();
  CHECK(swede.after(0) == Screen{"Godkänt", "Ta ut kortet", "4111 1111 1111 1111"});
}

}  // namespace twin_tests
