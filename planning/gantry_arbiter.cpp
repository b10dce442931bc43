#include "planning/gantry_arbiter.hpp"

#include <algorithm>

#include "planning/motion_time.hpp"

namespace planning {
namespace {

constexpr Seconds patience = 20;            // A turn that has waited this long goes before cheaper ones.
constexpr double worth_of_waiting = 0.03;   // Gantry seconds spent to spare a terminal one second of waiting.
constexpr double worth_of_next_turn = 0.5;  // Less than this one, since newer requests may replace it.
constexpr Seconds long_trip = 1.15;
constexpr Seconds reading_time = 0.12;  // A frame just taken is about this far from becoming a request.
constexpr Seconds yield_notice = 0.7;   // A watcher asks whether to yield once a frame.

}  // namespace

void GantryArbiter::set_machine(common::Vec3 position, const common::MachineLimits& limits) {
  position_ = position;
  limits_ = limits;
}

void GantryArbiter::request(Turn turn, Seconds now) {
  release(turn.lane, now);
  turn.asked = now;
  const auto by_deadline = [](const Turn& a, const Turn& b) { return a.first_deadline() < b.first_deadline(); };
  waiting_.insert(std::upper_bound(waiting_.begin(), waiting_.end(), turn, by_deadline), turn);
}

void GantryArbiter::release(int lane, Seconds now) {
  std::erase_if(waiting_, [&](const Turn& turn) { return turn.lane == lane; });
  if (!holder_ || holder_->lane != lane) return;
  position_ = holder_->last;
  after_look_ = holder_->work < reading_time * 2;
  holder_.reset();
  released_ = now;
}

GantryArbiter::Lateness GantryArbiter::lateness(const Turn* first, Seconds start) const {
  const auto play_out = [&](bool prompts_only) {
    const auto deadline_of = [&](const Turn* turn) {
      return prompts_only ? turn->prompt_deadline : turn->first_deadline();
    };
    std::vector<const Turn*> order;
    for (const auto& turn : waiting_) {
      if (&turn != first && deadline_of(&turn) != common::never) order.push_back(&turn);
    }
    if (prompts_only)
      std::stable_sort(order.begin(), order.end(), [&](auto* a, auto* b) { return deadline_of(a) < deadline_of(b); });
    if (first != nullptr) order.insert(order.begin(), first);
    auto position = holder_ ? holder_->last : position_;
    Seconds time = start;
    Seconds latest = 0;
    for (const auto* turn : order) {
      time = std::max(time + direct_time(position, turn->first, limits_), turn->earliest);
      latest = std::max(latest, time - deadline_of(turn));
      time += turn->work + (prompts_only ? 0 : turn->watching);
      position = turn->last;
    }
    return latest;
  };
  return {play_out(true), play_out(false)};
}

// Travelling and waiting before the work can begin.
Seconds GantryArbiter::waste(const Turn& turn, common::Vec3 from, Seconds now) const {
  return std::max(direct_time(from, turn.first, limits_), std::min(turn.due, turn.first_deadline()) - now);
}

Seconds GantryArbiter::cost(const Turn& turn, Seconds now) const {
  const Seconds waited = now - std::max(turn.asked, std::min(turn.due, turn.first_deadline()));
  if (waited > patience) return -waited;
  const Seconds own = waste(turn, position_, now);
  Seconds next = long_trip;
  for (const auto& other : waiting_) {
    if (&other != &turn) next = std::min(next, waste(other, turn.last, now + own + turn.work));
  }
  return own + next * worth_of_next_turn - waited * worth_of_waiting;
}

GantryArbiter::Decision GantryArbiter::decide(Seconds now) {
  if (holder_ || waiting_.empty()) return {};
  std::vector<std::pair<Seconds, const Turn*>> ranked;
  ranked.reserve(waiting_.size());
  for (const auto& turn : waiting_) ranked.emplace_back(cost(turn, now), &turn);
  std::sort(ranked.begin(), ranked.end());
  const Turn* best = nullptr;
  Lateness least{common::never, common::never};
  for (auto entry = ranked.begin(); entry != ranked.end() && least != Lateness{0, 0}; ++entry) {
    if (const auto late = lateness(entry->second, now); late < least) {
      least = late;
      best = entry->second;
    }
  }
  const auto chosen = *best;

  const Seconds travel = direct_time(position_, chosen.first, limits_);
  Seconds leave = chosen.earliest - travel;
  // Before a poor choice, see whether the frame that is being read brings a better one.
  const bool too_early = std::min(chosen.due, chosen.first_deadline()) > now + travel + reading_time;
  if (after_look_ && (too_early || travel > long_trip)) leave = std::max(leave, released_ + reading_time);
  if (leave > now + 1e-6) return {.ask_again = leave};
  release(chosen.lane, now);
  holder_ = chosen;
  return {chosen.lane};
}

bool GantryArbiter::must_yield(Seconds now) const {
  return lateness(nullptr, now + yield_notice).first > 0 ||
         std::any_of(waiting_.begin(), waiting_.end(), [&](const Turn& turn) {
           return now + yield_notice + direct_time(holder_ ? holder_->last : position_, turn.first, limits_) >
                  turn.deadline;
         });
}

bool GantryArbiter::wanted_by_others(int lane, Seconds now) const {
  return (holder_ && holder_->lane != lane) || std::any_of(waiting_.begin(), waiting_.end(), [&](const Turn& turn) {
           return turn.lane != lane && turn.earliest <= now + direct_time(position_, turn.first, limits_);
         });
}

}  // namespace planning
