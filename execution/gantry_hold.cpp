#include "execution/gantry_hold.hpp"

namespace execution {
namespace {

using language::Action;

constexpr Seconds longest_held_wait = 2;  // Giving the gantry away for less would gain nothing.
// A screen that stays may be looked at late. With a timeout this short, a late look could pass what should fail.
constexpr Seconds shortest_timeout_to_leave = 10;
constexpr Seconds typical_sweep = 1;
constexpr size_t furthest_lookahead = 1000;

}  // namespace

Lookahead::Lookahead(Upcoming current, const language::Interpreter& interpreter)
    : original_(&interpreter), in_together_(current.together) {
  actions_.push_back(std::move(current));
}

const Upcoming* Lookahead::at(size_t index) {
  while (index >= actions_.size() && original_ != nullptr) {
    if (!copy_) copy_ = *original_;
    std::optional<language::Interpreter::Event> event;
    if (language::captures_of(actions_.back().action).empty() && actions_.size() < furthest_lookahead) {
      language::Diagnostics().attempt([&] { event = copy_->next(); });  // The mistake is met again in its turn.
    }
    if (!event || std::holds_alternative<language::Fail>(event->action)) {
      original_ = nullptr;
      break;
    }
    const bool together = copy_->together_depth() > 0;
    in_together_ = in_together_ && together;
    if (event->kind != language::Interpreter::Event::Kind::act || std::holds_alternative<language::Note>(event->action))
      continue;
    actions_.push_back({std::move(event->action), together, std::exchange(in_together_, together)});
  }
  return index < actions_.size() ? &actions_[index] : nullptr;
}

bool HoldRules::is_watch(const Action& action) const {
  const auto* touch = std::get_if<language::Touch>(&action);
  const auto* look =
      touch != nullptr && !touch->look.inquiry.empty() ? &touch->look : std::get_if<language::Look>(&action);
  return look != nullptr && carriage_camera_ && (!look->stays || look->timeout < shortest_timeout_to_leave);
}

bool HoldRules::leads_to_watch(Lookahead& coming, size_t index) const {
  for (Seconds waited = 0; const auto* next = coming.at(index); ++index) {
    const auto& action = next->action;
    if (const auto* wait = std::get_if<language::Wait>(&action)) {
      waited += wait->duration;
      if (waited > longest_held_wait) return false;
    } else if (!std::holds_alternative<language::Feed>(action) && !std::holds_alternative<language::Power>(action)) {
      return is_watch(action);
    }
  }
  return false;
}

bool HoldRules::needs_gantry(Lookahead& coming, size_t index) const {
  const auto* next = coming.at(index);
  return next != nullptr && (next->together || std::holds_alternative<language::Press>(next->action) ||
                             std::holds_alternative<language::Touch>(next->action) ||
                             std::holds_alternative<language::Travel>(next->action) || leads_to_watch(coming, index));
}

bool HoldRules::follows_at_once(const Action& previous, Lookahead& coming, size_t index) const {
  const auto* next = coming.at(index);
  if (next == nullptr) return false;
  const bool key_sequence =
      std::holds_alternative<language::Press>(previous) && std::holds_alternative<language::Press>(next->action);
  return next->continues || key_sequence || leads_to_watch(coming, index);
}

size_t HoldRules::hold_length(Lookahead& coming) const {
  if (!needs_gantry(coming, 0)) return 0;
  size_t length = 1;
  while (follows_at_once(coming.at(length - 1)->action, coming, length)) ++length;
  return length;
}

Seconds fixed_time(const Action& action) {
  if (const auto* wait = std::get_if<language::Wait>(&action)) return wait->duration;
  if (const auto* feed = std::get_if<language::Feed>(&action)) return typical_sweep * feed->angles.size();
  if (const auto* power = std::get_if<language::Power>(&action)) return power->off_for;
  return 0;
}

}  // namespace execution
