#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace reports {

/// For each card, the PIN attempts since its last proven right PIN. Changes are durable on return.
/// Several processes may share one file. Throws JournalError.
class CardLedger {
 public:
  /// Kept in memory, for simulated cards.
  CardLedger();
  explicit CardLedger(const std::filesystem::path& file);
  ~CardLedger();

  int attempts(const std::string& card) const;
  void set_attempts(const std::string& card, int attempts);
  std::map<std::string, int> all() const;

 private:
  struct Store;
  std::unique_ptr<Store> store_;
};

}  // namespace reports
