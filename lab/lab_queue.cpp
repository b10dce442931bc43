#include "lab/lab_queue.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace lab {
namespace {

constexpr int64_t ids_per_entry = execution::LabPart::ids_per_entry;
constexpr int64_t rounds_ahead = 3;
constexpr int64_t rounds_searched = 200;  // For a case that mends a card.
constexpr size_t orders_remembered = 16;

}  // namespace

LabQueue::LabQueue(std::vector<Entry> entries, std::optional<int64_t> rounds, std::optional<uint64_t> shuffle_seed)
    : entries_(std::move(entries)), facts_(entries_.size()), rounds_(rounds), shuffle_seed_(shuffle_seed) {
  std::vector<int> barriers;
  for (int entry = 0; entry < std::ssize(entries_); ++entry) {
    const auto* planned = entries_[entry].planned;
    if (planned == nullptr) continue;
    std::erase_if(barriers, [&](int barrier) { return entries_[barrier].suite != entries_[entry].suite; });
    std::copy_if(barriers.begin(), barriers.end(), std::back_inserter(facts_[entry].barriers),
                 [&](int barrier) { return entries_[barrier].planned->source != planned->source; });
    if (planned->source->stop_on_failure) barriers.push_back(entry);
    facts_[entry].slots = {0};  // Also for a case for each terminal, until there is one.
  }
}

int LabQueue::add_lanes(const Offer& offer) {
  const auto first = lanes_.size();
  for (const int tries : offer.card_tries)
    lanes_.push_back({.slots = std::vector<int16_t>(entries_.size(), -1), .card = {0, tries}});
  for (const auto& offered : offer.cases) {
    const auto entry = entry_of(offered.id);
    if (entries_[entry].planned == nullptr) continue;
    auto& facts = facts_[entry];
    if (!std::exchange(facts.offered, true)) facts.slots.clear();
    facts.slots.insert(slot_of(offered.id));
    facts.wrong_pins = std::max(facts.wrong_pins, offered.wrong_pins);
    facts.right_pin = offered.right_pin;
    facts.total_time = std::max(facts.total_time, offered.total_time);
    for (const int lane : offered.lanes) {
      lanes_.at(first + lane).slots[entry] = static_cast<int16_t>(slot_of(offered.id));
      ++lanes_[first + lane].fitting;
    }
  }
  orphans_.reset();
  return static_cast<int>(first);
}

void LabQueue::bar(int lane, int suite) {
  auto& barred = lanes_[lane];
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    if ((suite < 0 || entries_[entry].suite == suite) && std::exchange(barred.slots[entry], -1) >= 0) --barred.fitting;
  }
  orphans_.reset();
}

int64_t LabQueue::id_of(int64_t round, int64_t entry, int slot) const {
  return (round * std::ssize(entries_) + entry) * ids_per_entry + slot;
}

bool LabQueue::is_taken(int64_t id) const {
  const auto bits = taken_.find(slot_of(id));
  return bits != taken_.end() && id / ids_per_entry < std::ssize(bits->second) && bits->second[id / ids_per_entry];
}

bool LabQueue::is_queued(int64_t id) const {
  return id >= 0 && entries_[entry_of(id)].planned != nullptr && round_of(id) < rounds_.value_or(INT64_MAX) &&
         !is_taken(id);
}

// As on one rig: suites in turn, and within one what only this lane can do, then the longest.
LabQueue::Order LabQueue::order_of(int64_t round) {
  if (!shuffle_seed_) round = 0;
  if (const auto known = orders_.find(round); known != orders_.end()) return known->second;
  auto order = std::make_shared<std::vector<int>>();
  for (int entry = 0; entry < std::ssize(entries_); ++entry) {
    if (entries_[entry].planned != nullptr) order->push_back(entry);
  }
  const auto source = [&](int entry) { return entries_[entry].planned->source; };
  const auto stretch = [&](int entry) {
    return std::tuple(entries_[entry].suite, facts_[entry].barriers.size(), source(entry)->stop_on_failure);
  };
  std::mt19937_64 random(shuffle_seed_.value_or(0) * 1'000'003 + round);
  if (shuffle_seed_) std::shuffle(order->begin(), order->end(), random);
  const auto rank = [&](int entry) {
    const bool own = source(entry)->terminals.each;
    return std::tuple(stretch(entry), !own, own || shuffle_seed_ ? 0 : -std::lround(facts_[entry].total_time));
  };
  std::stable_sort(order->begin(), order->end(), [&](int a, int b) { return rank(a) < rank(b); });
  if (orders_.size() == orders_remembered) orders_.erase(orders_.begin());
  return orders_[round] = order;
}

std::optional<int64_t> LabQueue::seek(const Lane& lane, Cursor& cursor, int64_t last_round) {
  last_round = std::min(last_round, rounds_.value_or(INT64_MAX) - 1);
  for (; lane.fitting > 0 && cursor.round <= last_round; cursor = {cursor.round + 1}) {
    if (!cursor.order) cursor.order = order_of(cursor.round);
    for (; cursor.place < cursor.order->size(); ++cursor.place) {
      const int entry = (*cursor.order)[cursor.place];
      const auto id = id_of(cursor.round, entry, lane.slots[entry]);
      if (lane.slots[entry] >= 0 && !is_taken(id)) return id;
    }
  }
  return std::nullopt;
}

void LabQueue::find_slowest() {
  if (rounds_) return;
  std::optional<int64_t> slowest;
  for (auto& lane : lanes_) {
    if (!lane.away && seek(lane, lane.cursor, INT64_MAX))
      slowest = std::min(slowest.value_or(INT64_MAX), lane.cursor.round);
  }
  slowest_round_ = slowest.value_or(slowest_round_);
}

LabQueue::Gate LabQueue::gate_of(int64_t id) const {
  Gate gate;
  for (const int entry : facts_[entry_of(id)].barriers) {
    for (const int slot : facts_[entry].slots) {
      const auto barrier = id_of(round_of(id), entry, slot);
      if (failed_barriers_.contains(barrier)) return {false, barrier};
      gate.open = gate.open && is_taken(barrier) && !running_.contains(barrier);
    }
  }
  return gate;
}

execution::Liking LabQueue::liking(const Lane& lane, int64_t id) const {
  const auto entry = entry_of(id);
  const auto& facts = facts_[entry];
  return lane.card.liking(facts.wrong_pins, facts.right_pin, [&] {
    return std::any_of(lanes_.begin(), lanes_.end(), [&](const Lane& other) {
      return !other.away && other.slots[entry] == slot_of(id) && other.card.has_room(facts.wrong_pins);
    });
  });
}

LabQueue::Choice LabQueue::choose(int lane_number) {
  auto& lane = lanes_[lane_number];
  if (!seek(lane, lane.cursor, INT64_MAX)) return {};
  const auto last_round = rounds_ ? lane.cursor.round + rounds_searched : slowest_round_ + rounds_ahead;
  execution::CasePick<int64_t> pick;
  bool waits = !rounds_;
  for (auto cursor = lane.cursor; !pick.settled(); ++cursor.place) {
    const auto id = seek(lane, cursor, last_round);
    if (!id) break;
    const auto gate = gate_of(*id);
    if (gate.stopped_by) {
      drop(*id);
      continue;
    }
    waits = true;
    if (!gate.open) break;
    pick.consider(*id, liking(lane, *id));
  }
  return {pick.result(), waits || seek(lane, lane.cursor, INT64_MAX)};
}

void LabQueue::take(int64_t id) {
  auto& bits = taken_[slot_of(id)];
  if (id / ids_per_entry >= std::ssize(bits)) bits.resize(id / ids_per_entry + 1);
  bits[id / ids_per_entry] = true;
  running_.insert(id);
}

void LabQueue::put_back(int64_t id) {
  running_.erase(id);
  taken_.at(slot_of(id))[id / ids_per_entry] = false;
  for (auto& lane : lanes_) {
    if (lane.cursor.round >= round_of(id)) lane.cursor = {round_of(id)};
  }
  orphans_.reset();
}

void LabQueue::finish(int64_t id, bool passed) {
  running_.erase(id);
  failed_barriers_.erase(id);
  if (!passed && case_of(id).source->stop_on_failure) failed_barriers_.insert(id);
}

void LabQueue::drop(int64_t id) {
  const auto stopped_by = gate_of(id).stopped_by;
  dropped_.push_back({id, stopped_by});
  take(id);
  finish(id, stopped_by.has_value());
}

void LabQueue::drop_orphans(bool to_the_end) {
  if (!orphans_) {
    orphans_.emplace();
    for (int entry = 0; entry < std::ssize(entries_); ++entry) {
      std::vector<bool> fitted(ids_per_entry);
      for (const auto& lane : lanes_) {
        if (lane.slots[entry] >= 0) fitted[lane.slots[entry]] = true;
      }
      for (const int slot : facts_[entry].slots) {
        if (!fitted[slot]) (*orphans_)[id_of(0, entry, slot)] = 0;
      }
    }
  }
  if (orphans_->empty()) return;
  // In a run with an end, a node that returns can still catch up, so only a barrier is dropped early.
  std::optional<int64_t> waited_for;
  for (auto& lane : lanes_) {
    const auto next = lane.away ? std::nullopt : seek(lane, lane.cursor, INT64_MAX);
    if (next && !gate_of(*next).open) waited_for = std::max(waited_for.value_or(0), lane.cursor.round);
  }
  for (auto& orphan : *orphans_) {
    const auto first = orphan.first;
    auto end = rounds_ ? (to_the_end ? *rounds_ : 0) : slowest_round_ + (to_the_end ? 1 : 0);
    if (waited_for && case_of(first).source->stop_on_failure) end = std::max(end, *waited_for + 1);
    for (auto& round = orphan.second; round < end; ++round) {
      if (!is_taken(first + id_of(round, 0, 0))) drop(first + id_of(round, 0, 0));
    }
  }
}

void LabQueue::drop_all() {
  for (int64_t round = 0; round < rounds_.value_or(0); ++round) {
    for (int entry = 0; entry < std::ssize(entries_); ++entry) {
      for (const int slot : facts_[entry].slots) {
        const auto id = id_of(round, entry, slot);
        if (is_taken(id)) continue;
        dropped_.push_back({id, gate_of(id).stopped_by});
        take(id);
        finish(id, true);
      }
    }
  }
}

std::vector<int64_t> LabQueue::upcoming(size_t most) {
  std::map<int64_t, std::tuple<int64_t, size_t, int64_t>> places;
  for (auto& lane : lanes_) {
    if (!seek(lane, lane.cursor, INT64_MAX)) continue;
    auto cursor = lane.cursor;
    for (size_t seen = 0; seen < most; ++seen, ++cursor.place) {
      const auto id = seek(lane, cursor, INT64_MAX);
      if (!id) break;
      places[*id] = {cursor.round, cursor.place, *id};
    }
  }
  std::vector<int64_t> ids;
  ids.reserve(places.size());
  for (const auto& place : places) ids.push_back(place.first);
  std::ranges::sort(ids, {}, [&](int64_t id) { return places.at(id); });
  ids.resize(std::min(most, ids.size()));
  return ids;
}

int64_t LabQueue::cases_per_round() const {
  return std::transform_reduce(facts_.begin(), facts_.end(), int64_t{0}, std::plus(),
                               [](const Facts& facts) { return std::ssize(facts.slots); });
}

}  // namespace lab
