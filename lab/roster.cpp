#include "lab/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "execution/run_plan.hpp"

namespace lab {
namespace {

constexpr int credit_per_worker = 2;  // One errand on its way while another is done.

bool helps_with(const Member& member, Errand::Kind kind) {
  return !member.local() && (member.state == Member::State::helping || member.state == Member::State::working) &&
         member.info.workers > 0 && (kind == Errand::Kind::simulate || member.info.reads_screens);
}

}  // namespace

std::string Member::state_in_words() const {
  if (state == State::away) return trouble ? trouble->cause : "not yet reached";
  if (state == State::helping) return fmt::format("offers {} workers", info.workers);
  if (state == State::dismissed) return "finished";
  return state == State::working ? "working" : "joining";
}

std::string node_of(const std::string& terminal) {
  const auto slash = terminal.find('/');
  return slash == std::string::npos ? execution::local_node : terminal.substr(0, slash);
}

int Roster::first_terminal_of(const Member& member) const {
  const auto first = std::find_if(terminals_.begin(), terminals_.end(),
                                  [&](auto& terminal) { return node_of(terminal.name) == member.name; });
  return static_cast<int>(first - terminals_.begin());
}

std::optional<std::string> Roster::admit(Member& member, NodeInfo info) {
  const auto name = member.local() ? execution::local_node : info.name.empty() ? member.address : info.name;
  if (member.took_part && name != member.name) return fmt::format("it now calls itself '{}'", name);
  for (const auto& other : members) {
    if (&other != &member && other.name == name && other.state != Member::State::away)
      return fmt::format("the node at {} has the same name, '{}'", other.address, name);
  }
  if (!info.terminals.empty() && simulated && *simulated != info.simulated) {
    return fmt::format("its rig is {}, and this run's are {}; a case never runs on the twin in place of hardware",
                       info.simulated ? "simulated" : "real", info.simulated ? "real" : "simulated");
  }
  std::vector<std::string> before;
  std::vector<std::string> now;
  for (const auto& terminal : terminals_) {
    if (node_of(terminal.name) == name) before.push_back(terminal.name);
  }
  for (const auto& terminal : info.terminals) now.push_back(execution::name_in_lab(name, terminal.name));
  if (!before.empty() && before != now) return "its terminals have changed since the run began";
  if (before.empty() && std::ssize(terminals_) + std::ssize(now) >= execution::LabPart::ids_per_entry)
    return fmt::format("a run takes at most {} terminals", execution::LabPart::ids_per_entry - 1);
  for (size_t i = 0; before.empty() && i < now.size(); ++i)
    terminals_.push_back({now[i], info.terminals[i].model, info.terminals[i].software});
  if (!now.empty()) simulated = info.simulated;
  member.name = name;
  member.info = std::move(info);
  return std::nullopt;
}

bool Roster::any_simulated() const {
  return std::any_of(members.begin(), members.end(), [](auto& member) { return member.info.simulated; });
}

Member* Roster::least_busy_helper(Errand::Kind kind) {
  const auto credit = [](const Member& member) { return credit_per_worker * member.info.workers - member.errands; };
  Member* best = nullptr;
  for (auto& member : members) {
    if (helps_with(member, kind) && credit(member) > (best != nullptr ? credit(*best) : 0)) best = &member;
  }
  return best;
}

Helpers Roster::helpers() const {
  Helpers all;
  for (const auto& member : members) {
    if (helps_with(member, Errand::Kind::read_screen)) all.readers += member.info.workers;
    if (helps_with(member, Errand::Kind::simulate)) all.simulators += member.info.workers;
  }
  return all;
}

}  // namespace lab
