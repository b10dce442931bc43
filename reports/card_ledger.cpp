#include "reports/card_ledger.hpp"

#include "reports/database.hpp"
#include "reports/folder.hpp"

namespace reports {
namespace {

constexpr FileFormat ledger_format{
    .noun = "card ledger",
    .application_id = 0x4F52434C,  // ORCL
    .version = 1,
    .schema = "CREATE TABLE cards(card TEXT PRIMARY KEY, attempts INTEGER NOT NULL CHECK (attempts >= 0))"};

}  // namespace

struct CardLedger::Store {
  explicit Store(const std::filesystem::path& file) : database(file, ledger_format, Database::Open::or_create) {}
  Database database;
};

CardLedger::CardLedger() : store_(std::make_unique<Store>(":memory:")) {}

CardLedger::CardLedger(const std::filesystem::path& file) {
  const auto whole_path = std::filesystem::absolute(file);
  make_folder(whole_path.parent_path());
  store_ = std::make_unique<Store>(whole_path);
}

CardLedger::~CardLedger() = default;

int CardLedger::attempts(const std::string& card) const {
  return store_->database.number("SELECT attempts FROM cards WHERE card = ?", card);
}

void CardLedger::set_attempts(const std::string& card, int attempts) {
  store_->database.run("INSERT OR REPLACE INTO cards VALUES (?, ?)", card, attempts);
}

std::map<std::string, int> CardLedger::all() const {
  std::map<std::string, int> cards;
  std::string card;
  int attempts = 0;
  for (auto rows = store_->database.query("SELECT card, attempts FROM cards"); rows.next(card, attempts);) {
    cards[card] = attempts;
  }
  return cards;
}

}  // namespace reports
