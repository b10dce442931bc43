#include "lab/opening.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"

namespace lab {
namespace {

constexpr Seconds wait_for_stragglers = 3;
constexpr Seconds wait_for_anyone = 10;

int64_t entry_of(const OfferedCase& offered) {
  return offered.id / execution::LabPart::ids_per_entry;
}

std::string on_node(const Member& member, const std::string& mistakes) {
  return member.local() ? mistakes : fmt::format("On the node {}:\n{}", member.name, mistakes);
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (!text.empty() && std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(text);
}

void check_terminal_names(const Roster& roster, const execution::RunPlan& catalogue) {
  std::vector<std::string> known;
  for (const auto& terminal : roster.terminals()) {
    known.push_back(terminal.name);
    known.push_back(terminal.name.substr(terminal.name.find('/') + 1));
  }
  language::Diagnostics diagnostics;
  for (const auto& unfit : catalogue.unfit) {
    for (const auto& name : unfit.planned.source->terminals.names) {
      if (!known.empty() && std::find(known.begin(), known.end(), name.text) == known.end())
        diagnostics.add(name.where, fmt::format("no node has a terminal '{}'", name.text),
                        common::suggest(name.text, known));
    }
  }
  diagnostics.throw_if_any();
}

}  // namespace

bool ready_to_begin(const Roster& roster, Seconds waited) {
  bool usable = false;
  bool may_come = false;
  bool users_fault = false;
  std::vector<std::string> causes;
  for (const auto& member : roster.members) {
    if (member.state == Member::State::offered || member.state == Member::State::helping) {
      usable = usable || !member.local() || member.info.rig;
      continue;
    }
    if (!member.trouble) return false;
    const bool refused = member.trouble->kind == Trouble::Kind::refused;
    if (member.local() && refused) throw language::InputError(member.trouble->cause);
    if (member.local()) throw std::runtime_error(member.trouble->cause);
    if (member.state != Member::State::away) return false;
    may_come = may_come || member.trouble->kind == Trouble::Kind::unreachable;
    users_fault = users_fault || refused;
    causes.push_back(fmt::format("{}: {}", member.address, member.trouble->cause));
  }
  if (may_come && waited < (usable ? wait_for_stragglers : wait_for_anyone)) return false;
  if (usable) return true;
  const auto text = "no node can take the run.\n" + common::join(causes, "\n");
  if (users_fault) throw language::InputError("orchestrator: " + text);
  throw std::runtime_error(text);
}

std::string required_mistakes(const Offer& offer) {
  std::vector<std::string> mistakes;
  for (const auto& declined : offer.declined) {
    if (declined.required) add_once(mistakes, declined.mistakes);
  }
  return common::join(mistakes, "\n");
}

void check_offers(const Roster& roster, const execution::RunPlan& catalogue) {
  std::set<int64_t> offered;
  for (const auto& member : roster.members) {
    if (const auto mistakes = required_mistakes(member.offer); !mistakes.empty())
      throw language::InputError(on_node(member, mistakes));
    for (const auto& each : member.offer.cases) offered.insert(entry_of(each));
  }
  const auto& members = roster.members;
  if (std::any_of(members.begin(), members.end(), [](auto& member) { return member.state == Member::State::away; }))
    return;
  check_terminal_names(roster, catalogue);
  // The nodes with the most to offer come nearest to fitting, so their reasons say the most.
  std::vector<const Member*> nearest;
  nearest.reserve(members.size());
  for (const auto& member : members) nearest.push_back(&member);
  const auto wealth = [](const Member* member) { return member->info.terminals.size() + member->info.devices.size(); };
  std::stable_sort(nearest.begin(), nearest.end(), [&](auto* a, auto* b) { return wealth(a) > wealth(b); });
  std::vector<std::string> reports;
  for (const auto* member : nearest) {
    for (const auto& declined : member->offer.declined) {
      if (!declined.mistakes.empty() && offered.insert(declined.entry).second)
        add_once(reports, on_node(*member, declined.mistakes));
    }
  }
  for (const auto& unfit : catalogue.unfit) {
    if (reports.empty() && !offered.contains(unfit.planned.entry)) reports.push_back(unfit.mistakes);
  }
  if (!reports.empty()) throw language::InputError(common::join(reports, "\n") + "\nNo node can run these cases.");
}

void trim_local_offer(Roster& roster, const execution::RunPlan& catalogue) {
  std::set<int64_t> elsewhere;
  for (const auto& member : roster.members) {
    for (const auto& offered : member.offer.cases) {
      if (!member.local()) elsewhere.insert(entry_of(offered));
    }
  }
  for (const auto& planned : catalogue.cases) {
    if (!planned.profile.simulates) continue;
    elsewhere.erase(planned.entry);
    for (auto& member : roster.members) {
      if (!member.local())
        std::erase_if(member.offer.cases, [&](auto& each) { return entry_of(each) == planned.entry; });
    }
  }
  for (auto& member : roster.members) {
    if (member.local() && !member.info.rig)
      std::erase_if(member.offer.cases, [&](auto& offered) { return elsewhere.contains(entry_of(offered)); });
  }
}

int64_t count_round(const Roster& roster) {
  std::set<int64_t> ids;
  for (const auto& member : roster.members) {
    for (const auto& offered : member.offer.cases) ids.insert(offered.id);
  }
  return std::ssize(ids);
}

Seconds estimate_round(const Roster& roster) {
  std::map<int64_t, int> takers;
  for (const auto& member : roster.members) {
    for (const auto& offered : member.offer.cases) ++takers[offered.id];
  }
  Seconds longest = 0;
  for (const auto& member : roster.members) {
    Seconds gantry = 0;
    std::vector<Seconds> loads(member.offer.card_tries.size());
    for (const auto& offered : member.offer.cases) {
      gantry += offered.gantry_time / takers[offered.id];
      for (const int lane : offered.lanes)
        longest = std::max(longest, loads.at(lane) += offered.total_time / offered.lanes.size() / takers[offered.id]);
    }
    longest = std::max(longest, gantry);
  }
  return longest;
}

}  // namespace lab
