#include "planning/gantry_arbiter.hpp"

#include <algorithm>

#include "planning/motion_time.hpp"

namespace planning {
namespace {

constexpr Seconds patience = 20;           // A turn that has waited this long goes before cheaper ones.
constexpr double worth_of_waiting = 0.05;  // Gantry seconds spent to spare a terminal one second of waiting.
constexpr Seconds reading_time = 0.12;     // A frame just taken is about this far from becoming a request.
constexpr Seconds yield_notice = 0.7;      // A watcher asks whether to yield once a frame.

}  // namespace

void GantryArbiter::set_machine(common::Vec3 position, const common::MachineLimits& limits) {
  position_ = position;
  limits_ = limits;
}

void GantryArbiter::request(Turn turn, Seconds now) {
  release(turn.lane, now);
  turn.asked = now;
  const auto by_deadline = [](const Turn& a, const Turn& b) { return a.deadline < b.deadline; };
  waiting_.insert(std::upper_bound(waiting_.begin(), waiting_.end(), turn, by_deadline), turn);
}

void GantryArbiter::release(int lane, Seconds now) {
  std::erase_if(waiting_, [&](const Turn& turn) { return turn.lane == lane; });
  if (!holder_ || holder_->lane != lane) return;
  position_ = holder_->last;
  holder_.reset();
  released_ = now;
}

Seconds GantryArbiter::lateness(const Turn* first, Seconds start) const {
  auto position = holder_ ? holder_->last : position_;
  Seconds latest = 0;
  const auto serve = [&](const Turn& turn) {
    start = std::max(start + direct_time(position, turn.first, limits_), turn.earliest);
    latest = std::max(latest, start - turn.deadline);
    start += turn.work;
    position = turn.last;
  };
  if (first != nullptr) serve(*first);
  for (const auto& turn : waiting_) {
    if (&turn != first && turn.deadline != common::never) serve(turn);
  }
  return latest;
}

// Travelling and waiting before the work can begin.
Seconds GantryArbiter::waste(const Turn& turn, common::Vec3 from, Seconds now) const {
  return std::max(direct_time(from, turn.first, limits_), std::min(turn.due, turn.deadline) - now);
}

Seconds GantryArbiter::cost(const Turn& turn, Seconds now) const {
  const Seconds waited = now - std::max(turn.asked, std::min(turn.due, turn.deadline));
  return waited > patience ? -waited : waste(turn, position_, now) - waited * worth_of_waiting;
}

GantryArbiter::Decision GantryArbiter::decide(Seconds now) {
  if (holder_ || waiting_.empty()) return {};
  std::vector<std::pair<Seconds, const Turn*>> ranked;
  ranked.reserve(waiting_.size());
  for (const auto& turn : waiting_) ranked.emplace_back(cost(turn, now), &turn);
  std::sort(ranked.begin(), ranked.end());
  const Seconds unavoidable = lateness(waiting_.data(), now);
  const auto on_time = std::find_if(ranked.begin(), ranked.end(),
                                    [&](auto& entry) { return lateness(entry.second, now) <= unavoidable; });
  const auto chosen = *on_time->second;

  const Seconds travel = direct_time(position_, chosen.first, limits_);
  Seconds leave = chosen.earliest - travel;
  if (std::min(chosen.due, chosen.deadline) > now + travel + reading_time)
    leave = std::max(leave, released_ + reading_time);
  if (leave > now + 1e-6) return {.ask_again = leave};
  release(chosen.lane, now);
  holder_ = chosen;
  return {chosen.lane};
}

bool GantryArbiter::must_yield(Seconds now) const {
  return lateness(nullptr, now + yield_notice) > 0;
}

bool GantryArbiter::wanted_by_others(int lane, Seconds now) const {
  return (holder_ && holder_->lane != lane) || std::any_of(waiting_.begin(), waiting_.end(), [&](const Turn& turn) {
           return turn.lane != lane && turn.earliest <= now + direct_time(position_, turn.first, limits_);
         });
}

}  // namespace planning
