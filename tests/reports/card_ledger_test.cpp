#include "reports/card_ledger.hpp"

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/reports/fixtures.hpp"
#include "tests/support/files.hpp"

using namespace fixtures;
using Catch::Contains;
using reports::CardLedger;

TEST_CASE("a ledger in memory counts each card and starts empty") {
  CardLedger ledger;
  CHECK(ledger.attempts("visa") == 0);
  ledger.set_attempts("visa", 1);
  ledger.set_attempts("visa", 2);
  ledger.set_attempts("o'card", 1);
  CHECK(ledger.all() == std::map<std::string, int>{{"o'card", 1}, {"visa", 2}});
  CHECK_THROWS_AS(ledger.set_attempts("visa", -1), reports::JournalError);
  CHECK(CardLedger().all().empty());
}

TEST_CASE("processes share a ledger file, and a kill loses no attempt") {
  const support::ScratchFolder folder;
  const auto file = folder / "state/cards.sqlite";
  std::vector<int> children;
  for (const auto* card : {"a", "b", "c"}) {
    children.push_back(start_child([&] {
      CardLedger ledger(file);
      for (int i = 0; i < 5; ++i) ledger.set_attempts(card, ledger.attempts(card) + 1);
      return raise(SIGKILL);
    }));
  }
  for (const int child : children) CHECK(wait_for_child(child) == -1);
  CHECK(CardLedger(file).all() == std::map<std::string, int>{{"a", 5}, {"b", 5}, {"c", 5}});
}

TEST_CASE("a newer or foreign ledger is refused rather than taken for empty") {
  const support::ScratchFolder folder;
  CardLedger(folder / "cards").set_attempts("visa", 2);
  run_sql(folder / "cards", "PRAGMA user_version = 2");
  CHECK_THROWS_WITH(CardLedger(folder / "cards"), Contains("format 2"));
  Journal::create(folder.path(), {});
  CHECK_THROWS_WITH(CardLedger(folder / "journal.sqlite"), Contains("not a card ledger"));
  CHECK_THROWS_AS(CardLedger(folder.write("notes", std::string(5000, 'x'))), reports::JournalError);
}
