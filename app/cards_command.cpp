#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/lab_state.hpp"
#include "common/text.hpp"
#include "reports/card_ledger.hpp"

namespace app {
namespace {

ExitStatus show_cards(const std::vector<std::string>& to_reset) {
  reports::CardLedger ledger(card_ledger_file());
  std::vector<std::string> known;
  for (const auto& card : ledger.all()) known.push_back(card.first);
  for (const auto& name : to_reset) {
    auto meant = known;
    std::erase_if(meant, [&](const std::string& full) { return full != name && !full.ends_with("/" + name); });
    if (meant.empty())
      throw language::InputError(fmt::format("the ledger has no card '{}'; {}", name, common::suggest(name, known)));
    if (meant.size() > 1)
      throw language::InputError(
          fmt::format("several rigs have a card '{}'; name one of {}", name, common::join(meant)));
    ledger.set_attempts(meant[0], 0);
  }
  if (known.empty()) fmt::print("No PIN has been entered on a physical rig yet.\n");
  for (const auto& [card, attempts] : ledger.all()) {
    fmt::print("{}: {} wrong or unproven PIN{}\n", common::printable(card), attempts, attempts == 1 ? "" : "s");
  }
  return ExitStatus::ok;
}

}  // namespace

Command cards_command(CLI::App& program) {
  auto to_reset = std::make_shared<std::vector<std::string>>();
  auto* command = program.add_subcommand("cards", "Show or reset the ledger of PIN attempts");
  command->add_option("--reset", *to_reset, "Set a card's count to 0, once you know that it has all its tries")
      ->type_name("CARD");
  return {command, [to_reset] { return show_cards(*to_reset); }};
}

}  // namespace app
